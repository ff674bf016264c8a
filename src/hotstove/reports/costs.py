"""What failures cost and what hotstove costs: the one ranking, the figures, and their wording.

The command line and the pages both take them from here. docs/costs.md has the method.
"""

from collections.abc import Iterable
from math import ceil

from hotstove._support.light_typing import Any
from hotstove.messages.wording import count, listed
from hotstove.skills.effect import Effect, Rate
from hotstove.skills.review import Reviewer
from hotstove.store.history import Tally
from hotstove.store.skills import Skill
from hotstove.store.spending import Spent, total
from hotstove.store.store import Store

Json = dict[str, Any]

# Only for ranking; no figure that is shown rests on them.
SECONDS_TO_WRITE_A_CALL = 3.0
TOKENS_WORTH_A_SECOND = 20_000
USUAL_SECONDS, USUAL_TOKENS = 1.0, 20_000  # of a call, where none of its cause's calls has a figure

CHARACTERS_IN_A_TOKEN = 4  # about, in English text

UNKNOWN, AT_LEAST = "unknown", "at least "
_TIME_NOTE = "Where a host does not time a call, its time is estimated from timestamps."
_TOKENS_NOTE = "Tokens include cached input, which is usually most of them and costs far less."
NO_OWN_COST = "hotstove has no cost of its own on record: no advice given, and no hook timed."
OWN_COST_NOTE = (
    "Tokens told are counted once, though the model reads them again with each request, and skill files are left "
    "out. Hook time leaves out each hook's last write and exit, and the work after a run ends."
)


def weight(spent: Spent) -> float:
    """One number for calls, time and tokens. A call without a figure counts as the mean of those with one."""
    seconds = (spent.seconds or 0) / spent.calls_with_seconds if spent.calls_with_seconds else USUAL_SECONDS
    tokens = (spent.tokens or 0) / spent.calls_with_tokens if spent.calls_with_tokens else USUAL_TOKENS
    return spent.calls * (SECONDS_TO_WRITE_A_CALL + seconds + tokens / TOKENS_WORTH_A_SECOND)


def ranked(tallies: Iterable[Tally]) -> list[Tally]:
    """The costliest first."""
    return sorted(tallies, key=lambda each: (-weight(each.spent), -each.runs, each.cause.id))


def review_queue(reviewer: Reviewer) -> list[Skill]:
    """The drafts that wait: those with a remedy first, then those whose causes have cost most."""
    store = reviewer.store
    weights = {each.cause.id: weight(each.spent) for each in store.history.tallies(lasting=True)}
    drafts = reviewer.queue()
    causes = store.skills.causes_of_each(drafts)
    return sorted(
        drafts,
        key=lambda draft: (
            draft.has_remedy,
            sum(weights.get(each, 0) for each in causes[draft.id]),
        ),
        reverse=True,
    )


def figures(spent: Spent) -> Json:
    """The cost as JSON. The functions below word this, or any JSON that includes it, such as a listed cause."""
    return {
        "calls_spent": spent.calls,
        "seconds_spent": None if spent.seconds is None else round(spent.seconds, 3),
        "tokens_spent": spent.tokens,
        "calls_with_seconds": spent.calls_with_seconds,
        "calls_with_tokens": spent.calls_with_tokens,
    }


def figures_of(tallies: Iterable[Tally]) -> Json:
    return figures(total([each.spent for each in tallies]))


def came_back(tallies: Iterable[Tally]) -> list[Tally]:
    """The lasting causes that more than one run met, except those that a person has silenced."""
    return [
        each for each in tallies if each.runs > 1 and each.cause.scope != "run" and not each.cause.ignored
    ]


def time_spent(cost: Json, at_least: str = AT_LEAST) -> str:
    """Such as `49 s`, `at least 3 min` or `unknown`."""
    if cost["seconds_spent"] is None:
        return UNKNOWN
    is_partial: bool = cost["calls_with_seconds"] < cost["calls_spent"]
    return at_least * is_partial + duration(cost["seconds_spent"], round_down=is_partial)


def tokens_spent(cost: Json, at_least: str = AT_LEAST) -> str:
    """Such as `48k`, `at least 1.2M` or `unknown`."""
    if cost["tokens_spent"] is None:
        return UNKNOWN
    is_partial: bool = cost["calls_with_tokens"] < cost["calls_spent"]
    return at_least * is_partial + amount(cost["tokens_spent"], round_down=is_partial)


def in_words(cost: Json) -> str:
    """Such as `6 calls, 49 s and at least 48k tokens`, or `6 calls (time and tokens unknown)`."""
    time, tokens = time_spent(cost), tokens_spent(cost)
    known = [count(cost["calls_spent"], "call")]
    known += [time] * (time != UNKNOWN) + [f"{tokens} tokens"] * (tokens != UNKNOWN)
    unknown = ["time"] * (time == UNKNOWN) + ["tokens"] * (tokens == UNKNOWN)
    return listed(known) + (f" ({listed(unknown)} unknown)" if unknown and cost["calls_spent"] else "")


def note(*costs: Json) -> str:
    """What a reader must know about the time and tokens in these costs, or "" if they have neither."""
    notes = {"seconds_spent": _TIME_NOTE, "tokens_spent": _TOKENS_NOTE}
    return " ".join(text for key, text in notes.items() if any(each[key] is not None for each in costs))


def effect_figures(effect: Effect) -> Json:
    """What a skill's causes cost before and after its approval, and an estimate of what it has saved."""
    before = effect.before
    # The runs that it kept from the cause, as a share of the runs that met the cause before.
    share = (
        effect.prevented / before.recurrences if effect.prevented and round(effect.prevented) > 0 else None
    )
    seconds = round(share * before.spent.seconds, 1) if share and before.spent.seconds else None
    tokens = round(share * before.spent.tokens) if share and before.spent.tokens else None
    saved = [duration(seconds)] if seconds else []
    saved += [f"{amount(tokens)} tokens (cached input included)"] if tokens else []
    return {
        "before": _rate_figures(before),
        "after": _rate_figures(effect.after),
        "seconds_saved": seconds,
        "tokens_saved": tokens,
        "savings": f"It has saved an estimated {listed(saved)}." if saved else None,
    }


def effect_in_words(effect: Json) -> str:
    """What the cause cost the runs before a skill's approval, and those that were briefed on it since."""
    rates = {"before approval": effect["before"], "briefed since": effect["after"]}
    sentences = [
        f"The {count(rate['runs'], 'run')} {when} spent {in_words(rate)} on it."
        for when, rate in rates.items()
        if rate["runs"]
    ]
    return " ".join([*sentences, note(*rates.values())]).strip()


def _rate_figures(rate: Rate) -> Json:
    return {name: value for name, value in rate._asdict().items() if name != "spent"} | figures(rate.spent)


def own_cost(store: Store, project: str | None) -> Json:
    """What hotstove itself has cost. The tokens are an estimate, and the time is None if no hook was timed."""
    own = store.history.own_cost(project)
    return {
        "estimated_tokens_told": ceil(own.characters_told / CHARACTERS_IN_A_TOKEN),
        "hook_seconds": round(own.hook_seconds, 3) if own.hook_events else None,
        "hook_events": own.hook_events,
    }


def hook_time(own: Json) -> str:
    return UNKNOWN if own["hook_seconds"] is None else duration(own["hook_seconds"])


def own_cost_in_words(own: Json) -> str:
    """A sentence, or "" if hotstove has told no agent anything and timed no hook."""
    parts = []
    if tokens := own["estimated_tokens_told"]:
        parts.append(f"an estimated {amount(tokens)} tokens in briefings, advice and holds")
    if events := own["hook_events"]:
        each = duration(own["hook_seconds"] / events)
        parts.append(f"{hook_time(own)} in {count(events, 'hook event')} ({each} each)")
    return f"hotstove itself cost {', and '.join(parts)}." if parts else ""


def duration(seconds: float, round_down: bool = False) -> str:
    if seconds < 1:
        return f"{_short(seconds * 1000, round_down)} ms"
    size, unit = (1, "s") if seconds < 120 else (60, "min") if seconds < 7200 else (3600, "h")
    return f"{_short(seconds / size, round_down)} {unit}"


def amount(number: float, round_down: bool = False) -> str:
    for size, unit in ((10**9, "B"), (10**6, "M"), (10**3, "k")):
        if number >= size * (1 if round_down or unit == "k" else 0.9995):
            return _short(number / size, round_down) + unit
    return _short(number, round_down)


def _short(number: float, round_down: bool) -> str:
    """One decimal below ten, and none above. What follows "at least" must not be rounded up."""
    scale = 10 if number < 10 else 1
    steps = int(number * scale + 1e-9) if round_down else round(number * scale)
    return f"{steps / scale:,.1f}".removesuffix(".0")

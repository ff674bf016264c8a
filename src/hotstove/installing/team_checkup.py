"""What `hotstove doctor` says about the team's server. It reads this machine's notes, and opens no connection."""

import time
from collections.abc import Iterator

from hotstove.installing.installer import Finding
from hotstove.messages.wording import code, count
from hotstove.settings import Settings
from hotstove.store.store import Store
from hotstove.team.connection import ServerError, is_sent
from hotstove.team.exchange import NONE_LISTED, server_for
from hotstove.team.last_exchange import SENDING, Attempt, last_attempt, subject_of
from hotstove.team.sending import waiting

SUBJECT = "Team"


def check_team(store: Store, settings: Settings, project: str) -> Iterator[Finding]:
    try:
        url = server_for(store, settings).url
    except ServerError as error:
        yield Finding("fault", SUBJECT, str(error))
    else:
        if not settings.send_projects:
            yield Finding("warning", SUBJECT, NONE_LISTED, f"This project is {code(project)}.")
            return
        sending, sent = f"sending to {url}", last_attempt(settings, SENDING)
        if is_sent(settings, project):
            fetching = f"fetching the lessons of {code(project)}"
            fetched = last_attempt(settings, subject_of(project))
            if sent.problem and sent.problem == fetched.problem:
                both = max(sent, fetched)._replace(worked_at=max(sent.worked_at, fetched.worked_at))
                yield _last(f"{sending} and {fetching}", both)
            else:
                yield from (_last(sending, sent), _last(fetching, fetched))
        else:
            yield _last(sending, sent)
            text = f"this project, {code(project)}, is not in `send_projects`, so it stays on this machine."
            yield Finding("ok", SUBJECT, text)
    left = waiting(store, settings)
    if left.runs:
        text = f"still to send: {count(left.calls, 'call')} of {count(left.runs, 'run')}."
        yield Finding("ok", SUBJECT, text, "They go when a run ends, or with `hotstove sync`.")
    else:
        yield Finding("ok", SUBJECT, "no run waits to be sent.")
    yield from (Finding("warning", SUBJECT, problem) for problem in left.problems[:5])


def _last(what: str, attempt: Attempt) -> Finding:
    if not attempt.at:
        return Finding("ok", SUBJECT, f"{what} has not happened yet.")
    if not attempt.problem:
        return Finding("ok", SUBJECT, f"{what} last worked at {_moment(attempt.at)}.")
    before = (
        f"It last worked at {_moment(attempt.worked_at)}." if attempt.worked_at else "It has never worked."
    )
    text = f"{what} failed at {_moment(attempt.at)}: {attempt.problem}"
    mend = f"{before} Nothing is lost. To try again, run `hotstove sync`."
    return Finding("fault" if attempt.kind == "lasting" else "warning", SUBJECT, text, mend)


def _moment(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))

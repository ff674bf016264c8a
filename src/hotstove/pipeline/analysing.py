"""Parses a call, removes its secrets and finds the cause of its failure. Nothing here touches the store."""

from hotstove._support.light_typing import Any
from hotstove.calls.action import as_arguments, read_action, suspects
from hotstove.calls.digest import digest
from hotstove.calls.effects import Effect, effects_of
from hotstove.calls.paths import is_absolute, rebase
from hotstove.calls.programs import own_arguments
from hotstove.calls.records import Action, Outcome
from hotstove.causes.records import Diagnosis
from hotstove.guard.triggers import triggers_of
from hotstove.privacy.named import MARKER
from hotstove.privacy.redact import redact, redact_value
from hotstove.privacy.terminal import one_line, plain
from hotstove.runs.calls import AnalysedCall, Failed, Report, describe
from hotstove.store.causes import Cause
from hotstove.store.runs import RunRow

MAX_OUTPUT = 200_000  # characters that are read, half from each end
SHORT_INPUT = 100_000  # characters; so little is never cut
MAX_NAME = 15  # a one-word subject this short cannot hide an instruction
EXCERPT_LINES = 12
EXCERPT_WIDTH = 240


def analyse_calls(run: RunRow, reports: list[Report]) -> list[AnalysedCall]:
    """Runs each stage on all the calls before the next stage, which is much faster than call by call."""
    actions = [analyse_action(run, each.tool, each.input, each.cwd) for each in reports]
    actions = [
        each.declared(action) if each.declared else action
        for action, each in zip(actions, reports, strict=True)
    ]
    failures = [_analyse_outcome(run, action, each) for action, each in zip(actions, reports, strict=True)]
    effects = list(map(_effects_had, actions, failures, (each.outcome for each in reports)))
    texts = [describe(action, run.root) for action in actions]
    triggers = [triggers_of(action, run) for action in actions]
    return list(map(AnalysedCall, reports, actions, failures, effects, texts, triggers))


def same_place(one: RunRow, other: RunRow) -> bool:
    """Whether a call's analysis is the same for both rows."""
    return (one.project, one.root) == (other.project, other.root)


def analyse_action(run: RunRow, tool: str, input: object, cwd: str) -> Action:
    """Parses the call without its secrets. Calls that differ only in a secret still get different keys."""
    # Without a project, nothing says that two folders are copies of one.
    root = run.root if run.project else ""
    action = read_action(tool, input, cwd or run.root, root)
    kept, secrets = _shortened(action.arguments)
    cleaned = redact_value(kept)
    if kept is action.arguments and cleaned == kept:
        return action
    from hotstove.privacy.echoes import removed_from, without

    # A plain word that serves as a password may be a user or a database in the same call.
    cleaned = without([each for each in secrets + removed_from(kept, cleaned) if not each.isalpha()], cleaned)
    safe = read_action(tool, cleaned, cwd or run.root, root)._replace(key=action.key)
    if kept is action.arguments:
        return safe
    # The start of a script or a patch does not show what the whole of it does.
    paths = redact_value(_shortened({"paths": action.paths})[0]["paths"])
    return safe._replace(
        commands=safe.commands if action.commands else (),
        paths=tuple(paths) if len(paths) == len(action.paths) else (),
    )


def _shortened(arguments: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """As much of the arguments as is looked at, and the secrets that were found while cutting them."""
    size = 0
    for name, value in arguments.items():
        size += len(str(name)) + (len(value) if isinstance(value, str) else 0)
        if size > SHORT_INPUT or isinstance(value, dict | list | tuple):
            from hotstove.pipeline.long_input import ShortInput

            short = ShortInput(arguments)
            return short.arguments, short.secrets
    return arguments, []


def _analyse_outcome(run: RunRow, action: Action, report: Report) -> Failed | None:
    from hotstove.causes.diagnose import diagnose  # here, since `check` does not need it

    if "hotstove" in action.script and any(own_arguments(each) for each in suspects(action.commands, -1)):
        return None  # hotstove's own exit codes are answers, and `hotstove run` records its command itself
    outcome = report.outcome
    output = _both_ends(outcome.output)
    diagnosis = diagnose(action, outcome._replace(output=output))
    if diagnosis is None:
        return None
    output = plain(output)
    cleaned = _redacted_output(report, action, output)
    if cleaned != output:
        diagnosis = diagnose(action, outcome._replace(output=cleaned))
        if diagnosis is None:
            return None
    diagnosis = _located(action, diagnosis, cleaned)
    diagnosis = diagnosis._replace(line=plain(diagnosis.line), subject=one_line(diagnosis.subject, 400))
    if MARKER in diagnosis.need and diagnosis.scope == "machine":
        # Nobody can say what is missing, so other projects have nothing to learn from it.
        diagnosis = diagnosis._replace(scope="project", local=True)
    if " " in diagnosis.subject + diagnosis.need or len(diagnosis.subject) > MAX_NAME:
        diagnosis = _without_instructions(diagnosis)
    from hotstove.pipeline.outputs import output_key, says_it_changed_files

    excerpt = _excerpt(cleaned, diagnosis.line)
    changed_files = action.family == "shell" and says_it_changed_files(cleaned)
    return Failed(cause_of(run, diagnosis), diagnosis, excerpt, output_key(cleaned), changed_files)


def _both_ends(output: str) -> str:
    if len(output) <= MAX_OUTPUT:
        return output
    # Cut between lines, or a secret could lose the prefix by which it is recognised.
    start, end = output[: MAX_OUTPUT // 2], output[-MAX_OUTPUT // 2 :]
    return f"{start.rpartition(chr(10))[0] or start}\n…\n{end.partition(chr(10))[2]}"


def safe_output(call: AnalysedCall) -> str:
    """As much of the call's output as is read, without its secrets."""
    return _redacted_output(call.report, call.action, plain(_both_ends(call.report.outcome.output)))


def _redacted_output(report: Report, action: Action, output: str) -> str:
    """Also removes bare repeats of the secrets that the call, or another line of the output, gave away."""
    from hotstove.privacy.echoes import removed_from, without, without_file_pieces, without_variable_values

    cleaned = redact(output)
    kept, secrets = _shortened(as_arguments(report.input))
    secrets += removed_from(kept, action.arguments)
    secrets += [each for each in removed_from(output, cleaned) if not each.isalpha()]
    cleaned = without_file_pieces(action.script, without(secrets, cleaned))
    return without_variable_values(action.script, cleaned)


def _located(action: Action, diagnosis: Diagnosis, output: str) -> Diagnosis:
    """Adds the place of the failure. One on this machine may be the work of the host's sandbox."""
    from hotstove.causes.placing import placed
    from hotstove.causes.sandbox import with_the_sandbox_blamed

    diagnosis = placed(action, diagnosis, output)
    return diagnosis if diagnosis.place else with_the_sandbox_blamed(action, diagnosis, output)


def _without_instructions(diagnosis: Diagnosis) -> Diagnosis:
    """Withholds a subject that reads like an instruction, since later runs are shown the subject."""
    from hotstove.privacy.smuggled import WITHHELD, reads_as_instruction

    own_words = diagnosis.kind == "unknown"
    if not reads_as_instruction(
        f"{diagnosis.subject} {diagnosis.need} {diagnosis.line if own_words else ''}"
    ):
        return diagnosis
    subject = f"({WITHHELD}, {digest(diagnosis.subject, size=2)})"
    return diagnosis._replace(kind="unknown", subject=subject, need="", local=True)


def _effects_had(action: Action, failed: Failed | None, outcome: Outcome) -> list[Effect]:
    """A call that failed still did whatever came before the command that failed, or more if it says so."""
    if not outcome.ok and "hotstove:" in outcome.output[:200] and failed is None:
        return []  # one of our own holds, which a host has reported as an outcome
    effects = effects_of(action)
    if failed is None or failed.changed_files:
        return effects
    end = failed.diagnosis.position
    if end < 0:
        end = max((index for index, each in enumerate(action.commands) if each.joint != "|"), default=0)
    return [effect for effect in effects if 0 <= effect.position < end]


def cause_of(run: RunRow, diagnosis: Diagnosis) -> Cause:
    """A missing path is one cause in all copies of a project, and a different cause in another project."""
    from hotstove.causes.diagnose import GROUPING_VERSION

    key = rebase(diagnosis.subject, run.root, onto=run.project or run.root)
    located = key != diagnosis.subject or any(is_absolute(word.lstrip("'\"(")) for word in key.split())
    if diagnosis.local and not located and run.project:
        key = f"{run.project}/{key}" if key == diagnosis.need else f"{key} in {run.project}"
    key = f"{diagnosis.kind} {key}"
    if diagnosis.place:  # each project has containers of its own, even under the same names
        key = f"{key} of {run.project}\n{diagnosis.place}"
    subject, need = rebase(diagnosis.subject, run.root), rebase(plain(diagnosis.need), run.root)
    return Cause(digest(key, size=5), diagnosis.kind, subject, diagnosis.scope, need, key, GROUPING_VERSION)


def _excerpt(output: str, salient: str) -> str:
    """The line that names the error, the lines around it, and the end of the output."""
    lines = [line.rstrip() for line in output.splitlines() if line.strip()]
    if len(lines) > EXCERPT_LINES:
        half = EXCERPT_LINES // 2
        at = next((index for index, line in enumerate(lines) if salient[:60] in line), len(lines))
        start = max(0, at - half // 2)
        if start + half < len(lines) - half:
            lines = [*lines[start : start + half], "…", *lines[-half:]]
        else:
            lines = lines[-EXCERPT_LINES:]
    return "\n".join(line[:EXCERPT_WIDTH] for line in lines)

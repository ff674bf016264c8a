"""ATIF, the Agent Trajectory Interchange Format."""

from collections.abc import Iterator

from hotstove._support.fields import as_arguments, as_mapping, as_mappings, as_text, as_time
from hotstove.calls.records import Outcome
from hotstove.calls.usage import seconds_between
from hotstove.transcripts.identity import as_id, checksum, project_of
from hotstove.transcripts.reader import BadRecordError, Pairing, Prompts, Reader, Record
from hotstove.transcripts.records import RecordedCall
from hotstove.transcripts.results import error_flag, exit_code_in, outcome_of, result_text
from hotstove.transcripts.sharing import Requests

_FINAL = ("finish", "think", "mark_task_complete")
_SCREENS = ("New Terminal Output:\n", "Current Terminal Screen:\n")


class AtifReader(Reader):
    @staticmethod
    def recognises(record: Record) -> bool:
        if as_text(record.get("schema_version")).upper().startswith("ATIF"):
            return True
        return any("step_id" in step and "source" in step for step in as_mappings(record.get("steps")))

    def feed(self, record: Record) -> Iterator[RecordedCall]:
        if not self.recognises(record):
            return
        if not isinstance(record.get("steps"), list):
            raise BadRecordError("an ATIF trajectory needs a list of `steps`")
        yield from _trajectory(record, "", self.pairing, self.requests)
        calls = (
            call for step in as_mappings(record["steps"]) for call in as_mappings(step.get("tool_calls"))
        )
        if not all(map(_name, calls)):
            raise BadRecordError("a tool call needs a `function_name`")


def _trajectory(record: Record, parent: str, pairing: Pairing, requests: Requests) -> Iterator[RecordedCall]:
    steps = [step for step in as_mappings(record.get("steps")) if not step.get("is_copied_context")]
    session, run = _names(record, steps, parent)
    about = as_mapping(record.get("extra")) | as_mapping(as_mapping(record.get("agent")).get("extra"))
    folders = about.get("cwds")
    start = as_text(folders[0] if isinstance(folders, list) and folders else about.get("cwd")) or None
    apart = _results_apart(steps)
    prompts = Prompts()
    for step in steps:
        extra = as_mapping(step.get("extra"))
        if step.get("source") == "user" and not (parent or extra.get("is_sidechain")):
            prompts.add()
        calls = as_mappings(step.get("tool_calls"))
        turn = checksum(as_id(step.get("step_id")), as_time(step.get("timestamp")))
        pairing.next_turn(run)
        requests.note(f"{run} {turn}", step.get("metrics"))
        began = as_time(step.get("timestamp")) if len(calls) == 1 else None
        for position, (call, result) in enumerate(zip(calls, _paired(calls, _results(step)), strict=True)):
            result, ended = (result, step) if result is not None else apart.get(_id(call), (None, step))
            tool, arguments = _request(call)
            if result is None and tool and tool not in _FINAL:
                pairing.asked(f"{run} {turn} {position}", run)
                if _results(step) and len(calls) == 1:
                    pairing.next_turn(run)  # the step has ended, with a result that names another call
            if result is None or not tool:
                continue
            if outcome := _outcome(tool, arguments, result, extra if len(calls) == 1 else {}):
                yield RecordedCall(
                    run,
                    f"{_id(call)[:100] or position}-{checksum(turn, position, tool, arguments)}",
                    tool,
                    arguments,
                    outcome.ok,
                    outcome.output,
                    outcome.exit_code,
                    cwd=as_text(extra.get("cwd")) or start,
                    project=project_of(about.get("instance_id")),
                    at=as_time(ended.get("timestamp")),
                    turn=turn,
                    user_turn=prompts.claim(prompts.count),
                    start=start,
                    seconds=seconds_between(began, as_time(ended.get("timestamp")), tool, arguments),
                    requests=(f"{run} {turn}",),
                )
    for child in as_mappings(record.get("subagent_trajectories")):
        yield from _trajectory(child, session, pairing, requests)


def _names(record: Record, steps: list[Record], parent: str) -> tuple[str, str]:
    """Return the ids of the session and of the run. `parent` is the session of a subagent's parent."""
    session, own = as_text(record.get("session_id")), as_text(record.get("trajectory_id"))
    session = session if session not in ("", "unknown") else parent or _opening(steps)
    if parent and not own:
        own = _opening(steps)
    return session, f"atif:{session}" + (f"/{own}" if own and own != session else "")


def _results_apart(steps: list[Record]) -> dict[str, tuple[Record, Record]]:
    """Find results that have a step of their own, which may come before the call. The keys are call ids."""
    alone = [(result, step) for step in steps if not step.get("tool_calls") for result in _results(step)]
    apart = {
        as_text(step.get("message")).removeprefix("Tool result for "): (result, step)
        for result, step in alone
    }
    return apart | {
        call_id: (result, step)
        for result, step in alone
        if (call_id := as_text(result.get("source_call_id")))
    }


def _outcome(tool: str, arguments: Record, result: Record, step_notes: Record) -> Outcome | None:
    """Writers put the error flag and the exit code in many places, so try them all."""
    text = result_text(result.get("content"))
    if not text and tool in _FINAL:
        return None
    notes = [as_mapping(result.get("extra")), as_mapping(result.get("result")), result, step_notes]
    notes += [as_mapping(note.get(key)) for note in notes for key in ("metadata", "tool_result_metadata")]
    return outcome_of(tool, arguments, text, error_flag(*notes), exit_code_in(*notes))


def _opening(steps: list[Record]) -> str:
    """Make up an id from the steps up to the first call, which stay the same as the run grows."""
    first = next((number for number, step in enumerate(steps) if step.get("tool_calls")), 0)
    keys = ("timestamp", "message", "tool_calls")
    return checksum([[step.get(key) for key in keys] for step in steps[: first + 1]])


def _id(call: Record) -> str:
    return str(call.get("tool_call_id") or call.get("id") or "")


def _name(call: Record) -> str:
    return as_text(call.get("function_name") or call.get("name"))


def _request(call: Record) -> tuple[str, Record]:
    arguments = as_arguments(call.get("arguments"))
    if isinstance(keys := arguments.get("keystrokes"), str):
        if not keys.strip() or not keys.endswith("\n"):
            return "", {}
        arguments = {"command": keys.strip()}
    return _name(call), arguments


def _results(step: Record) -> list[Record]:
    observation = as_mapping(step.get("observation"))
    return [observation] if "content" in observation else as_mappings(observation.get("results"))


def _paired(calls: list[Record], results: list[Record]) -> list[Record | None]:
    named = {str(result["source_call_id"]): result for result in results if result.get("source_call_id")}
    unnamed = [result for result in results if not result.get("source_call_id")]
    if len(results) == 1 and any("keystrokes" in as_arguments(call.get("arguments")) for call in calls):
        return _split_screen(calls, result_text(results[0].get("content")))
    waiting = sum(_id(call) not in named for call in calls)
    in_order = iter(unnamed if len(unnamed) == waiting or waiting == 1 else ())
    return [named.get(_id(call)) or next(in_order, None) for call in calls]


def _split_screen(calls: list[Record], screen: str) -> list[Record | None]:
    """Terminus shows one screen for a step's commands. Each one's output follows its echo."""
    for heading in _SCREENS:
        screen = screen.partition(heading)[2] or screen
    results: list[Record | None] = []
    last: Record = {}
    for call in calls:
        typed = as_text(_request(call)[1].get("command")).partition("\n")[0]
        before, echo, after = screen.partition(f"{typed}\n")
        if not (typed and echo):
            results.append({"content": screen} if typed and len(calls) == 1 else None)
            continue
        last["content"] = before.rpartition("\n")[0]
        screen, (rest, _, prompt) = after, after.rstrip().rpartition("\n")
        last = {"content": rest if prompt.endswith(("#", "$")) else after}
        results.append(last)
    return results

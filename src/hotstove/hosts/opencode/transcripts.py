"""OpenCode: the document that `opencode export` prints, or `opencode session export` in version 2."""

import os
from collections.abc import Generator, Iterator
from glob import glob
from pathlib import Path

from hotstove._support.fields import as_arguments, as_mapping, as_mappings, as_text, as_time
from hotstove._support.host_registry import configured_folder
from hotstove.calls.records import Outcome
from hotstove.calls.usage import seconds_between
from hotstove.causes.answers import was_refused
from hotstove.hosts.opencode import NAME, is_spoken, outcome_of, stop_of
from hotstove.hosts.opencode.database import database_entries, is_database
from hotstove.hosts.opencode.version2 import old_message
from hotstove.transcripts.reader import BadRecordError, Entry, Prompts, Reader, Record
from hotstove.transcripts.records import RecordedCall


class OpenCodeReader(Reader):
    """A session may be fed in several documents, one after another."""

    side_files = ("*.db-wal", "*.db-shm")

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._run = ""
        self._prompts = Prompts()

    @staticmethod
    def default_locations() -> list[Path]:
        """Each release channel of OpenCode has a database of its own, and `OPENCODE_DB` may name one more."""
        folder = Path(configured_folder("XDG_DATA_HOME", "~/.local/share"), NAME)
        names = sorted(glob("opencode*.db", root_dir=folder))
        if (chosen := os.environ.get("OPENCODE_DB")) and chosen != ":memory:":
            names.append(chosen)
        return list(dict.fromkeys(folder / name for name in names))

    @staticmethod
    def open_database(path: Path) -> Generator[Entry, None, None] | None:
        return database_entries(path) if is_database(path) else None

    @staticmethod
    def recognises(record: Record) -> bool:
        session_id = as_text(as_mapping(record.get("info")).get("id"))
        return session_id.startswith("ses") and isinstance(record.get("messages"), list)

    def feed(self, record: Record) -> Iterator[RecordedCall]:
        if not self.recognises(record):
            return
        session = record["info"]
        if (run := f"{NAME}:{session['id']}") != self._run:
            self._run, self._prompts = run, Prompts()
        began = _time(session, "created") or 0
        for saved in as_mappings(record["messages"]):
            if saved.get("type") == "assistant" and not isinstance(saved.get("content"), list):
                raise BadRecordError("a message of type `assistant` needs a list as its `content`")
            message = saved if "info" in saved else old_message(saved)
            info = as_mapping(message.get("info"))
            # A fork starts with copies of its origin's messages, which keep their times.
            if (_time(info, "created") or began) < began:
                continue
            if info.get("role") != "user":
                yield from self._calls(session, info, as_mappings(message.get("parts")))
            elif not session.get("parentID") and is_spoken(message.get("parts")):
                self._prompts.add()

    def _calls(self, session: Record, message: Record, parts: list[Record]) -> Iterator[RecordedCall]:
        start = as_text(as_mapping(session.get("location", session)).get("directory")) or None
        self.pairing.next_turn(self._run, as_text(message.get("id")))
        calls = self._with_requests(message, parts)
        for part, request in sorted(
            calls, key=lambda each: _time(as_mapping(each[0].get("state")), "end") or 0
        ):
            tool, call_id = as_text(part.get("tool")), as_text(part.get("callID"))
            if not (tool and call_id):
                raise BadRecordError("a part of type `tool` needs a `tool` and a `callID`")
            state = as_mapping(part.get("state"))
            if state.get("status") not in ("completed", "error", "pending", "streaming", "running"):
                self.pairing.asked(call_id, self._run)  # its result is in a shape that we do not know
            refused = was_refused(as_text(state.get("error")))
            outcome = None if refused else outcome_of(tool, state)
            stopped = None if outcome else stop_of(state)
            if outcome := Outcome(False) if stopped else outcome:
                yield RecordedCall(
                    self._run,
                    call_id,
                    tool,
                    as_arguments(state.get("input")),
                    outcome.ok,
                    outcome.output,
                    outcome.exit_code,
                    cwd=as_text(as_mapping(message.get("path")).get("cwd")) or start,
                    at=_time(state, "end") or _time(message, "created"),
                    turn=as_text(message.get("id")) or None,
                    user_turn=not stopped and self._prompts.claim(self._prompts.count),
                    stopped=stopped,
                    start=start,
                    seconds=seconds_between(
                        _time(state, "start"), _time(state, "end"), tool, state.get("input")
                    ),
                    requests=(request,),
                )

    def _with_requests(self, message: Record, parts: list[Record]) -> list[tuple[Record, str]]:
        """In early versions a message holds several requests, and its own tokens are only those of the last."""
        name, steps, calls = f"{self._run} {as_text(message.get('id'))}", 0, []
        self.requests.note(f"{name} 0", message.get("tokens"))
        for part in parts:
            if part.get("type") == "tool":
                calls.append((part, f"{name} {steps}"))
            elif part.get("type") == "step-finish":
                self.requests.note(f"{name} {steps}", part.get("tokens"))
                steps += 1
        return calls


def _time(record: Record, name: str) -> float | None:
    return as_time(as_mapping(record.get("time")).get(name))


READER = OpenCodeReader

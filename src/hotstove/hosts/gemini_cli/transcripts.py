"""Gemini CLI: chats as JSON Lines, where a message is rewritten as it progresses, or as one document."""

import re
from collections.abc import Iterator
from glob import glob
from pathlib import Path

from hotstove._support.fields import (
    as_arguments,
    as_mapping,
    as_mappings,
    as_text,
    as_time,
    content_text,
    without_trailing,
)
from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.causes.answers import how_stopped
from hotstove.hosts.gemini_cli import (
    NAME,
    NEVER_RAN,
    SHELL,
    lost_its_end,
    sandbox_folder,
    shell_outcome,
    unwrap,
    user_folder,
    went_to_background,
)
from hotstove.transcripts.reader import BadRecordError, Clock, Prompts, Reader, Recent, Record
from hotstove.transcripts.records import RecordedCall

if TYPE_CHECKING:
    from hotstove.causes.answers import Stop

_NOT_A_PERSON = ("<session_context>", "<state_snapshot>", "System: Please continue")
_REWRITE_NOTE = "\n\n[System] Tool input parameters were modified by a hook"
_WORKSPACE = re.compile(r"(?:Workspace Directories:\**\s{1,9}- |currently working in the directory: )(.+)")
# A call with one of these is understood, even if it never ended.
_STATUSES = ("success", "error", "cancelled", "validating", "scheduled", "awaiting_approval", "executing")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class GeminiCliReader(Reader):
    side_files = (".project_root", "tmp/*/logs.json")
    hooks_lack_ids = True

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._run = f"{NAME}:{path.name.partition('.')[0]}"
        self._is_subagent = False
        self._directory = _project_root(path)
        self._prompts = Prompts()
        self._clock = Clock()
        self._seen: Recent[None] = Recent()

    @staticmethod
    def default_locations() -> list[Path]:
        return [
            Path(folder, name)
            for folder in (user_folder(), sandbox_folder())
            for name in sorted(glob("tmp/*/chats", root_dir=folder, include_hidden=True))
        ]

    @staticmethod
    def recognises(record: Record) -> bool:
        if "sessionId" in record:
            return "projectHash" in record or ("startTime" in record and "messages" in record)
        kind = record.get("type")
        return "id" in record and (kind == "gemini" or (kind == "user" and "content" in record))

    def feed(self, record: Record) -> Iterator[RecordedCall]:
        if session := as_text(record.get("sessionId")):
            self._begin(session, record)
        messages = as_mappings(as_mapping(record.get("$set", record)).get("messages"))
        for message in messages or [record]:
            if message.get("type") == "user":
                self._user(message)
            elif message.get("type") == "gemini":
                yield from self._calls(message)

    def _begin(self, session: str, header: Record) -> None:
        self._is_subagent = header.get("kind") == "subagent"
        # A subagent's file does not name its parent session, but the file's folder does.
        parent = self.path.absolute().parent.name
        nested = self._is_subagent and _UUID.fullmatch(parent)
        self._run = f"{NAME}:{parent}/{session}" if nested else f"{NAME}:{session}"
        if isinstance(directories := header.get("directories"), list) and directories:
            self._directory = as_text(directories[0]) or self._directory

    def _is_new(self, key: str) -> bool:
        key = f"{self._run} {key}"
        new = key not in self._seen
        self._seen[key] = None
        return new

    def _user(self, message: Record) -> None:
        content = message.get("content")
        text = content_text(content).lstrip()
        if text.startswith("<session_context>") and (found := _WORKSPACE.search(text)):
            self._directory = self._directory or found[1].strip()
        # Hooks put their context around a prompt, in the same message.
        said = without_trailing(text, "hook_context").rpartition("</hook_context>")[2].strip()
        is_result = any("functionResponse" in part for part in as_mappings(content))
        if self._is_subagent or is_result or not said or said.startswith(_NOT_A_PERSON):
            return
        if "id" not in message or self._is_new(f"prompt {message['id']}"):
            self._prompts.add()
            self.pairing.resumed()

    def _calls(self, message: Record) -> Iterator[RecordedCall]:
        turn = as_text(message.get("id"))
        self.pairing.next_turn(self._run, turn)
        self.requests.note(turn, message.get("tokens"))
        for position, call in enumerate(as_mappings(message.get("toolCalls"))):
            call_id, tool = as_text(call.get("id")) or f"{turn}-{position}", as_text(call.get("name"))
            self.pairing.asked(call_id, self._run)
            if call.get("status") in _STATUSES:
                self.pairing.answered(call_id)
            if call.get("status") not in ("success", "error", "cancelled") or not self._is_new(call_id):
                continue
            if not tool:
                raise BadRecordError("an item of `toolCalls` needs a `name`")
            ok, output = _response(call)
            stopped: Stop | None = None
            if call["status"] == "cancelled":
                ok, stopped = False, how_stopped(output) or "cancelled"
            elif (not ok or tool == SHELL) and output.startswith(NEVER_RAN):
                if output.startswith("Tool execution") or not (stopped := how_stopped(output)):
                    continue
                ok = False
            exit_code = None
            if ok and tool == SHELL:
                if went_to_background(output) or lost_its_end(output):
                    continue
                ok, output, exit_code = shell_outcome(output)
            found = RecordedCall(
                self._run,
                call_id,
                tool,
                as_arguments(call.get("args")),
                ok,
                output,
                exit_code,
                cwd=self._directory,
                at=as_time(call.get("timestamp") or message.get("timestamp")),
                turn=turn or None,
                user_turn=not stopped and self._prompts.claim(self._prompts.count),
                stopped=stopped,
                start=self._directory,
                requests=(turn,),
            )
            yield found._replace(
                seconds=self._clock.seconds(found, as_time(message.get("timestamp")), found.at)
            )


def _project_root(path: Path) -> str | None:
    """A chat does not state its directory, but a marker beside the `chats` folder does."""
    for folder in path.absolute().parents[:2]:
        marker = folder.parent / ".project_root"
        try:
            if folder.name == "chats" and marker.is_file():
                with marker.open(encoding="utf-8", errors="replace") as file:
                    return file.readline(4096).strip() or None
        except OSError:
            break
    return None


def _response(call: Record) -> tuple[bool, str]:
    result = call.get("result")
    parts = as_mappings(result if isinstance(result, list) else [result])
    responses = [as_mapping(as_mapping(part.get("functionResponse")).get("response")) for part in parts]
    errors = [as_text(response["error"]) for response in responses if response.get("error")]
    outputs = [text for response in responses if (text := as_text(response.get("output")))]
    text = "\n".join(errors or outputs) or content_text(result) or as_text(call.get("resultDisplay"))
    text = without_trailing(text, "hook_context").partition(_REWRITE_NOTE)[0]
    return call["status"] == "success" and not errors, unwrap(text)


READER = GeminiCliReader

"""Cline's `api_conversation_history.json`. A call is a `tool_use` block or XML, and its result is text."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hotstove._support.fields import as_arguments, as_mapping, as_mappings, as_text, as_time, content_text
from hotstove.calls.records import Outcome
from hotstove.transcripts.identity import checksum
from hotstove.transcripts.reader import FirstItem, Prompts, Reader, Record
from hotstove.transcripts.records import RecordedCall
from hotstove.transcripts.results import outcome_of

_FILE = "api_conversation_history.json"
_XML_CALL = re.compile(
    r"<(execute_command|read_file|write_to_file|replace_in_file|apply_patch|search_files|list_files|web_fetch"
    r"|web_search|list_code_definition_names|browser_action|use_mcp_tool|access_mcp_resource|use_skill)>"
)
_XML_ARGUMENT = re.compile(r"<(\w{1,40})>")
# These talk to the person or manage the task. They do no work that could fail.
_TALK = (
    "ask_followup_question", "attempt_completion", "plan_mode_respond", "plan_mode_response", "act_mode_respond",
    "new_task", "condense", "summarize_task", "focus_chain", "report_bug",
)  # fmt: skip
_NOT_ARGUMENTS = ("requires_approval", "task_progress")
_HEADER = re.compile(r"\[(\w+)(?:[ :].*?)??\] Result:(?:\r?\n|$)", re.DOTALL)
_FOLDER = re.compile(r"^# Current Working Directory \((?!Primary: )(.+)\) Files", re.MULTILINE)
_SPOKEN = re.compile(r"<(?:task|feedback|answer|user_message)>")
_DENIED = "The user denied this operation"
_DROPPED = re.compile(
    r"Skipping tool |Tool (?:\[.*?\] )?was (?:interrupted and )?not executed|\[TASK RESUMPTION\]"
    r"|Task was interrupted before",
    re.DOTALL,
)
_NO_OUTCOME = re.compile(
    r"Command (?:cancelled|was cancelled|is still running|is running in the background|execution blocked by)"
    r"|Command timed out after \S+ seconds\. Running in background|Access to .* is blocked by the \.clineignore"
)
_ERROR = "The tool execution failed with the following error:"
_ENDED = re.compile(
    r"Command (?:executed(?: successfully \(exit code (0)\))?|failed with exit code (-?\d{1,10}))\.\s*(?:Output:\n)?"
)
_KILLED = ("Command terminated by signal", "Command execution timed out")


class ClineReader(Reader):
    file_name = _FILE
    side_files = (
        "ui_messages.json", "task_metadata.json", "context_history.json", "focus_chain_taskid_*.md",
        "tasks/*/settings.json", "state/taskHistory.json",
    )  # fmt: skip

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        folder = path.absolute().parent
        is_task = path.name.startswith(_FILE) and (folder.name.isdecimal() or folder.parent.name == "tasks")
        self._task = folder.name if is_task else ""
        # A task's id is the time when it began, in milliseconds.
        self._began = as_time(self._task) if len(self._task) == 13 else None
        self._run = ""
        self._cwd: str | None = None
        self._messages = 0
        self._prompts = Prompts()
        self._waiting: list[tuple[str, RecordedCall]] = []  # each with the id that the model gave it

    @staticmethod
    def default_locations() -> list[Path]:
        home = Path.home()
        own = os.environ.get("CLINE_DATA_DIR") or Path(os.environ.get("CLINE_DIR") or home / ".cline", "data")
        settings = (
            Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config"),
            Path(os.environ.get("APPDATA") or home / "Library/Application Support"),
        )
        editors = ("Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf")
        users = [folder / editor for folder in settings for editor in editors]
        users += [home / name / "data" for name in (".vscode-server", ".cursor-server")]
        stores = [Path(own), *(user / "User/globalStorage/saoudrizwan.claude-dev" for user in users)]
        return [path for store in stores for path in store.glob(f"tasks/*/{_FILE}")]

    @staticmethod
    def recognises(record: Record) -> bool:
        text = content_text(record.get("content")) if record.get("role") == "user" else ""
        return text.lstrip().startswith("<task>") and "<environment_details>" in text

    def feed(self, record: Record) -> Iterator[RecordedCall]:
        if not self._run or isinstance(record, FirstItem):
            self._run, self._messages = f"cline:{self._task or checksum(record)}", 0
        self._messages += 1
        self.pairing.next_turn(self._run)
        content = record.get("content")
        blocks = [{"text": content}] if isinstance(content, str) else as_mappings(content)
        at = as_time(record.get("ts")) or self._began
        if record.get("role") == "assistant":
            self.requests.note(self._request, as_mapping(record.get("metrics")).get("tokens"))
            self._issue(blocks, at)
        else:
            yield from self._answer(blocks, at)

    @property
    def _request(self) -> str:
        return f"{self._run} {self._messages}"

    def _issue(self, blocks: list[Record], at: float | None) -> None:
        self._waiting = []
        uses = [block for block in blocks if block.get("type") == "tool_use"]
        for position, use in enumerate(uses or _xml_calls(content_text(blocks))):
            tool, given = as_text(use.get("name")) or "tool", as_arguments(use.get("input"))
            if tool in _TALK:
                continue
            arguments = {name: value for name, value in given.items() if name not in _NOT_ARGUMENTS}
            # Restoring a checkpoint cuts the file short, so a position alone can stand for two calls.
            call_id = f"{self._messages}-{position}-{checksum(tool, arguments, use.get('id'))}"
            call = RecordedCall(
                self._run, call_id, tool, arguments, True, cwd=self._cwd, at=at, requests=(self._request,)
            )
            self._waiting.append((as_text(use.get("id")), call._replace(turn=str(self._messages))))
            self.pairing.asked(call_id, self._run)

    def _answer(self, blocks: list[Record], at: float | None) -> Iterator[RecordedCall]:
        prompts, is_cut_off = self._prompts.count, False
        for block, tool, text in _replies(blocks):
            if call := self._take(as_text(block.get("tool_use_id")), tool):
                call = _as_mcp_call(call)._replace(at=at or call.at)
                if text.startswith(_DENIED):
                    self._prompts.add()
                    yield call._replace(ok=False, stopped="refused")
                elif outcome := _outcome(call, text, block.get("is_error") is True):
                    ok, code, output = outcome.ok, outcome.exit_code, outcome.output
                    spoke = self._prompts.claim(prompts)
                    yield call._replace(ok=ok, exit_code=code, output=output, user_turn=spoke)
                continue
            is_cut_off = is_cut_off or bool(_DROPPED.match(text))
            if _SPOKEN.search(text):
                self._prompts.add()
            if folder := _FOLDER.search(text.partition("<environment_details>")[2]):
                self._cwd = folder[1]
        for _, call in self._waiting:
            # Cline writes no header before a screenshot, so nothing shows how that call went.
            if is_cut_off or any(block.get("type") == "image" for block in blocks):
                self.pairing.answered(call.call_id)

    def _take(self, given_id: str, tool: str) -> RecordedCall | None:
        by_id = (each for each in self._waiting if given_id and each[0] == given_id)
        by_name = (each for each in self._waiting if each[1].tool == tool)
        if not (found := next(by_id, None) or next(by_name, None)):
            return None
        self._waiting.remove(found)
        self.pairing.answered(found[1].call_id)
        return found[1]


def _replies(blocks: list[Record]) -> Iterator[tuple[Record, str, str]]:
    """Yield each block with the tool that its header names, if it has one, and the text after the header."""
    rest = iter(blocks)
    for block in rest:
        text = as_text(block.get("text")) or content_text(block.get("content"))
        if not (header := _HEADER.match(text)):
            yield block, "", text
        elif header.end() == len(text) and "text" in block:  # older versions give the header its own block
            yield block, header[1], as_text(next(rest, {}).get("text"))
        else:
            yield block, header[1], text[header.end() :]


def _outcome(call: RecordedCall, text: str, failed: bool) -> Outcome | None:
    """Return None if the call never ran, or has not ended."""
    text = text.partition("\n<environment_details>")[0]
    if text.startswith(_ERROR):
        text = text.partition("<error>")[2].rpartition("</error>")[0].strip() or text
        failed = True
    if _NO_OUTCOME.match(text) or _DROPPED.match(text):
        return None
    if call.tool == "execute_command" and (ended := _ENDED.match(text)):
        text = text[ended.end() :]
        if code := ended[1] or ended[2]:
            return Outcome(int(code) == 0, int(code), text)
    elif failed or text.startswith(_KILLED):
        return Outcome(False, None, text)
    elif call.tool == "read_file":
        return Outcome(not text.startswith("Error reading file"), None, text)
    return outcome_of(call.tool, call.input, text)


def _as_mcp_call(call: RecordedCall) -> RecordedCall:
    if call.tool != "use_mcp_tool":
        return call
    tool = f"mcp__{call.input.get('server_name')}__{call.input.get('tool_name')}"
    return call._replace(tool=tool, input=as_arguments(call.input.get("arguments")))


def _xml_calls(text: str) -> list[Record]:
    return [
        {"name": tool, "input": dict(_elements(body, _XML_ARGUMENT))}
        for tool, body in _elements(text, _XML_CALL)
    ]


def _elements(text: str, opening: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Yield each element's name and text. Cline escapes nothing, so an XML parser would fail."""
    at = 0
    unclosed: set[str] = set()
    while len(unclosed) < 20 and (found := opening.search(text, at)):
        name, at = found[1], found.end()
        find = text.rfind if name == "content" else text.find  # a file may hold `</content>` itself
        if name in unclosed or (end := find(f"</{name}>", at)) < 0:
            unclosed.add(name)
            continue
        yield name, text[at:end].strip()
        at = end

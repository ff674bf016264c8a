"""The wording of results is that of Cline 3.89's source, and of 3.0's where a header has its own block."""

import json

import pytest

from hotstove.transcripts.discover import default_locations
from hotstove.transcripts.reading import read_with_refusals

DETAILS = (
    "<environment_details>\n# Current Working Directory (/srv/my (old) shop) Files\n</environment_details>"
)
HEADER = "[execute_command for 'rg x'] Result:"
ERROR = "The tool execution failed with the following error:\n<error>\n{}\n</error>"


def said(role, *blocks):
    return {
        "role": role,
        "content": [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks],
    }


def use(name, **arguments):
    return {"type": "tool_use", "id": f"id-{name}", "name": name, "input": arguments}


def task(folder, *messages):
    path = folder / "tasks/1760000000000/api_conversation_history.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps([said("user", "<task>\nFix it\n</task>", DETAILS), *messages]))
    return path


def read(path):
    skips = []
    return list(read_with_refusals(path, skips.append)), [skip.reason for skip in skips]


def exchange(style, result):
    call = use("execute_command", command="rg x", requires_approval=False)
    xml = "So:\n<execute_command>\n<command>rg x</command>\n<requires_approval>false</requires_approval>\n</execute_command>"
    native = {"type": "tool_result", "tool_use_id": call["id"], "content": f"{HEADER}\n{result}"}
    asked, *answer = {
        "text": (call, native["content"]),
        "native": (call, native),
        "xml": (xml, HEADER, result),
    }[style]
    return said("assistant", asked), said("user", *answer, DETAILS)


@pytest.mark.parametrize("style", ["text", "native", "xml"])
@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("Command executed successfully (exit code 0).\nOutput:\nError: a", [(True, 0, "Error: a", False)]),
        ("Command failed with exit code 2.\nOutput:\nno", [(False, 2, "no", False)]),
        ("Command executed.", [(True, None, "", False)]),
        (
            "Command executed.\nOutput:\nbash: rg: command not found",
            [(False, None, "bash: rg: command not found", False)],
        ),
        (
            "Command terminated by signal SIGKILL.",
            [(False, None, "Command terminated by signal SIGKILL.", False)],
        ),
        (ERROR.format("No shell"), [(False, None, "No shell", False)]),
        ("The user denied this operation.", [(False, None, "", True)]),
        ("Command is still running in the user's terminal.", []),
        (ERROR.format("Command execution blocked by CLINE_COMMAND_PERMISSIONS: no."), []),
    ],
)
def test_a_command_and_its_result(style, result, expected, tmp_path):
    calls, skips = read(task(tmp_path, *exchange(style, result)))
    assert ([(c.ok, c.exit_code, c.output, c.stopped == "refused") for c in calls], skips) == (expected, [])
    for call in calls:
        assert (call.run, call.input) == ("cline:1760000000000", {"command": "rg x"})
        assert (call.cwd, call.at) == ("/srv/my (old) shop", 1760000000)


def test_other_tools_and_calls_that_never_ran(tmp_path):
    mcp = use("use_mcp_tool", server_name="shop", tool_name="stock", arguments='{"item": 1}')
    path = task(
        tmp_path,
        said("assistant", use("read_file", path="a"), mcp, use("list_files", path=".")),
        said(
            "user",
            "[read_file for 'a'] Result:\nError: only the file's first line",
            "[use_mcp_tool for 'shop'] Result:\nError:\nsold out",
            "Tool [list_files] was not executed because a tool has already been used in this message.",
        ),
        said("assistant", use("attempt_completion", result="Done")),
        said("user", "[attempt_completion] Result:\n<feedback>\nNo\n</feedback>"),
        said("assistant", "<write_to_file><path>a</path><content><b>&</content></content></write_to_file>"),
        said("user", "[write_to_file for 'a'] Result:\nThe content was successfully saved to a."),
        said("assistant", use("read_file", path="still being read")),
    )
    calls, skips = read(path)
    assert [(call.tool, call.input, call.ok, call.user_turn) for call in calls] == [
        ("read_file", {"path": "a"}, True, True),
        ("mcp__shop__stock", {"item": 1}, False, False),
        ("write_to_file", {"path": "a", "content": "<b>&</content>"}, True, True),
    ]
    assert not skips


def test_a_result_in_unknown_words_is_reported(tmp_path):
    path = task(tmp_path, said("assistant", use("read_file", path="a")), said("user", "Here it is"))
    assert read(path) == ([], ["1 call could not be paired with a result"])


def test_tasks_are_found_where_cline_keeps_them(tmp_path, monkeypatch):
    monkeypatch.setenv("CLINE_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    editor = tmp_path / "Code/User/globalStorage/saoudrizwan.claude-dev"
    assert {task(tmp_path / "data"), task(editor)} <= set(default_locations())

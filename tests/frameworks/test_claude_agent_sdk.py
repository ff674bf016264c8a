from claude_agent_sdk import ClaudeAgentOptions, HookMatcher

from hotstove.frameworks.claude_agent_sdk import guard


async def audit(payload, tool_use_id, context):
    return {}


def test_guarding_again_keeps_one_set_of_hooks_and_the_users_own(memory):
    own = HookMatcher(hooks=[audit])
    once = guard(ClaudeAgentOptions(hooks={"PreToolUse": [own]}), memory)
    assert guard(once).hooks == once.hooks
    changed = guard(once, memory, project="other").hooks
    assert changed["PreToolUse"][0] is own
    assert changed["PreToolUse"][1] != once.hooks["PreToolUse"][1]
    assert [len(each) for each in changed.values()] == [len(each) for each in once.hooks.values()]

"""Tells the prompts of `/loop` and of scheduled tasks from those that a person has just written.

The event's `source` should say so, but Claude Code often leaves it out. So we also remember a digest of
each prompt that the agent schedules.
"""

from hotstove._support.fields import as_mapping, as_text
from hotstove.calls.digest import digest
from hotstove.hosts.hook import Payload
from hotstove.hosts.session import Session

SCHEDULING_TOOLS = ("CronCreate", "CronDelete", "ScheduleWakeup")
MAX_TASKS = 50

_AUTOMATIC_SOURCES = ("loop_wakeup", "schedule_wakeup", "system", "poll_event")


def note_schedule(session: Session, payload: Payload) -> None:
    """Take note of a successful call of one of `SCHEDULING_TOOLS`."""
    arguments, response = as_mapping(payload.get("tool_input")), as_mapping(payload.get("tool_response"))
    task = digest(as_text(response.get("id") or arguments.get("id")) or "the next wakeup")
    tasks = {name: each for name, each in session.recall("scheduled", {}).items() if name != task}
    if prompt := as_text(arguments.get("prompt")).strip():
        repeats = payload["tool_name"] == "CronCreate" and arguments.get("recurring") is not False
        tasks[task] = (digest(ascii(prompt)), repeats)
    session.keep(scheduled=dict(list(tasks.items())[-MAX_TASKS:]))


def is_automatic(session: Session, prompt: str, source: str) -> bool:
    if source:
        return source in _AUTOMATIC_SOURCES
    tasks = session.recall("scheduled", {})
    for task, (mark, repeats) in tasks.items():
        if mark == digest(ascii(prompt.strip())):
            if not repeats:
                session.keep(scheduled={name: each for name, each in tasks.items() if name != task})
            return True
    return False

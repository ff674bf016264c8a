"""The written-down lessons that apply to a run, and their words. Every check of a call imports this."""

from hotstove.lessons.shared_names import source_of, stamp_of
from hotstove.store.runs import RunRow
from hotstove.store.store import Store
from hotstove.store.taught import TaughtLesson


def taught_for(store: Store, run: RunRow, live: bool) -> list[TaughtLesson]:
    """The active ones, the newest first."""
    return [each for each in written_for(store, run, live) if each.status == "active"]


def written_for(store: Store, run: RunRow, live: bool) -> list[TaughtLesson]:
    """Whatever their status. The shared file of the run's own copy is parsed only if it has changed."""
    source = source_of(run.root) if live and run.root else ""
    if (stamp := stamp_of(source)) is None:
        source = ""
    elif stamp != store.taught.stamp(source):
        from hotstove.lessons.shared_loading import load

        load(store, run.root)
    return store.taught.for_run(run.project, run.machine, source)


def words_of(lesson: TaughtLesson) -> str:
    """Such as: This repository uses pnpm. Use `pnpm install`, not `npm install`."""
    from hotstove.messages.wording import code, listed

    text = lesson.text if lesson.text.endswith((".", "!", "?", "。")) else f"{lesson.text}."
    avoided = (
        listed([code(each) for each in lesson.avoid]).replace("` and `", "` or `") if lesson.avoid else ""
    )
    said = f" {text[:-1]} ".replace("`", " ").replace(",", " ")
    if all(f" {each} " in said for each in (*lesson.avoid, lesson.instead) if each):
        return text
    if lesson.instead:
        return f"{text} Use {code(lesson.instead)}{f', not {avoided}' if avoided else ''}."
    return f"{text} Do not use {avoided}."

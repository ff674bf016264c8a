"""Gives a project another name, which may be in use, without losing a cause, a lesson or a decision."""

from hotstove.calls.digest import digest
from hotstove.calls.paths import rebase
from hotstove.learning.records import Way
from hotstove.store.causes import Cause
from hotstove.store.store import Store


def rename_project(store: Store, old: str, new: str, machine: str, top: str = "") -> None:
    """`machine` is where `old` was a folder, or "". `top` is the repository's root, if `old` was a subfolder of it."""
    with store.transaction("projects"):
        store.lock("memories")
        for cause in store.projects.causes(old):
            key = cause.grouping_key
            if key.endswith(f" in {old}"):
                key = f"{key.removesuffix(old)}{new}"
            else:
                key = rebase(key, old, onto=new + (old[len(top) :] if top else ""))
            if key != cause.grouping_key:
                _join(store, cause, cause._replace(id=digest(key, size=5), grouping_key=key))
        _copy_reviews(store, old, new)
        if top:
            store.projects.widen_root(old, top)
        store.projects.rename(old, new, machine)


def _join(store: Store, old: Cause, renamed: Cause) -> None:
    """A cause's id comes from a key that may name its project. This makes the two ids count as one cause."""
    old = store.causes.get(old.id) or old
    source = store.causes.get(old.merged_into) or old
    target = store.causes.add(renamed._replace(merged_into=source.id))
    if target.id == source.id:
        return
    for merged in store.causes.get_many(store.causes.merged_into(source.id)):
        store.causes.move(merged, target.id)
    store.causes.move(source, target.id)
    if source.ignored:
        store.causes.set_ignored(target.id, True)


def _copy_reviews(store: Store, old: str, new: str) -> None:
    """A lesson's id comes from its project too, so what a person decided must follow it to its new id."""
    if not (reviews := store.lessons.all()):
        return
    ids = {
        digest("fix", key, program, repr(old), size=5): digest("fix", key, program, repr(new), size=5)
        for key, program in store.projects.fixes(old)
    }
    for goal, way in store.projects.ways(old):
        head = Way.load(way).head
        ids[digest("recipe", old, goal, head, size=5)] = digest("recipe", new, goal, head, size=5)
    for cause in store.projects.causes(old):
        if cause.merged_into:
            ids[digest("warning", cause.id, size=5)] = digest("warning", cause.merged_into, size=5)
    for old_id, new_id in ids.items():
        if (review := reviews.get(old_id)) and (new_id not in reviews or reviews[new_id].at < review.at):
            store.lessons.save(review._replace(lesson_id=new_id))
            store.lessons.copy_history(old_id, new_id)

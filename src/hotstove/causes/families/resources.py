"""Locks, disk space, memory and other limits of the machine."""

import re

from hotstove.causes.endpoints import retry_after
from hotstove.causes.file_words import data_files
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Rule, says
from hotstove.causes.volatile import steady_path


def _lock(hit: Hit) -> Diagnosis | None:
    if "ermission denied" in hit.line or "are you root" in hit.line:
        return None
    if "/dpkg/" in hit.line or "/apt/" in hit.line:
        return hit.found("lock", "apt", scope="machine", local=False)
    named = re.search(r"[\w./~-]*\.(?:lock|lck|pid)\b|(?<![\w.])[\w.~-]*/[\w./-]*\w", hit.line)
    files = [named[0]] if named else data_files(hit.case.request)
    path = hit.resolve(files[0]) if files else ""
    diagnosis = hit.found("lock", steady_path(path) or f"of {hit.case.title()}", path)
    return diagnosis._replace(retry_after=retry_after(hit.case.lower))


RULES = (
    Rule(
        "a lock is held",
        "lock|locked",
        r"(?:could not|cannot|unable to|failed to|can't) (?:get|acquire|obtain|take|lock)\b.{0,40}"
        r"|is locked by|\.lock'?: file exists|waiting (?:for|to) (?:\w+ )?lock"
        r"|lock.{0,60} (?:is )?(?:already )?held|acquiring the \w+ lock",
        lambda hit: _lock(hit) if re.search(r"\block", hit.line, re.IGNORECASE) else None,
    ),
    Rule(
        "disk is full",
        "no space left|disk quota exceeded|disk is full|not enough space",
        "",
        says("disk-full", "the disk"),
    ),
    Rule(
        "out of memory",
        "out of memory|memoryerror|outofmemoryerror|cannot allocate memory|bad_alloc|oomkilled"
        "|memory allocation of",
        "",
        says("resources", "memory"),
    ),
    Rule(
        "too many open files",
        "too many open files|file watchers reached",
        "",
        says("resources", "file descriptors"),
    ),
    Rule("argument list too long", "argument list too long", "", says("resources", "room for arguments")),
    Rule(
        "a child's output is too large",
        "enobufs|maxbuffer length",
        "",
        says("resources", "buffer for a child process's output in Node"),
    ),
)

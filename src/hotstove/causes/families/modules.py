"""Modules, headers and libraries that cannot be found or do not fit."""

from hotstove.calls.paths import basename
from hotstove.causes.frames import frames, is_library
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Reader, Rule, says
from hotstove.causes.volatile import is_scratch


def _module(language: str) -> Reader:
    def read(hit: Hit) -> Diagnosis:
        name = hit.value
        # If the call mentions a file of that name, the missing module is the agent's own scratch code.
        top = name.partition(".")[0]
        for_a_trial = top.endswith("_app") and any(map(is_scratch, hit.case.argv()[:2]))
        own = (
            is_scratch(top)
            or for_a_trial
            or f"> {top}/" in hit.case.request
            or f"> {top}.py" in hit.case.request
        )
        return hit.found("missing-module", f"{language} {name}", name, "run" if own else "", own)

    return read


def _node(hit: Hit) -> Diagnosis:
    name = hit.value
    if name.startswith(("/", "file:")) or name[1:2] == ":":
        path = hit.resolve(name)
        return hit.found("missing-path", path, path)
    if name.startswith("."):
        return hit.found("missing-module", f"node {name}", name, "run", True)
    name = "/".join(name.split("/")[: 2 if name.startswith("@") else 1])
    return hit.found("missing-module", f"node {name}", name)


def _perl(hit: Hit) -> Diagnosis:
    name = hit.value.replace("/", "::")
    return hit.found("missing-module", f"perl {name}", name)


def _import_name(hit: Hit) -> Diagnosis:
    name, module = hit.groups[0], hit.groups[1] if len(hit.groups) > 1 else ""
    stack = frames(hit)
    subject = f"cannot import {name} from {module}" if module else f"cannot import {name}"
    own = bool(stack) and (stack[0][0].startswith("<") or is_scratch(stack[0][0]))
    if module and is_library(hit.line) and not own:
        return hit.found("dependency", f"{module} has no {name}", module)
    return hit.found("runtime", f"ImportError: {subject}")


def _attribute(hit: Hit) -> Diagnosis | None:
    module, name = hit.groups
    stack = frames(hit)
    if stack and (stack[0][0].startswith("<") or is_scratch(stack[0][0])):
        return None
    at_import = bool(stack) and (stack[0][1] == "<module>" or is_library(stack[0][0]))
    if not at_import and module.partition(".")[0] not in (
        "numpy",
        "collections",
        "pkgutil",
        "inspect",
        "ast",
    ):
        return None
    return hit.found("dependency", f"{module} has no {name}", module)


def _library(hit: Hit) -> Diagnosis:
    name = basename(hit.value)
    return hit.found("missing-module", f"library {name}", name, "machine")


RULES = (
    Rule(
        "Python cannot import a module", "no module named", r"(?:: |^)no module named <w>", _module("python")
    ),
    Rule(
        "Python cannot import a name",
        "cannot import name",
        r"cannot import name <w>(?: from <q>)?",
        _import_name,
    ),
    Rule(
        "a module lacks a name",
        "has no attribute",
        r"AttributeError: module <q> has no attribute <q>",
        _attribute,
    ),
    Rule(
        "NumPy removed a name",
        "was removed in the numpy",
        r"`np\.(\w+)` was removed",
        says("dependency", "numpy has no {0}", "numpy"),
    ),
    Rule(
        "built for another NumPy",
        "binary incompatibility|multiarray failed to import|compiled using numpy",
        "",
        says("dependency", "extension built for another numpy", "numpy"),
    ),
    Rule(
        "Node cannot find a module",
        "cannot find module|cannot find package|can't resolve|failed to resolve import|could not resolve",
        r"cannot find (?:module|package) '([^']+)'|can't resolve <q>|resolve import <q>"
        r"|\] could not resolve <q>",
        _node,
    ),
    Rule("Ruby cannot load a file", "cannot load such file", r"such file -- <w>", _module("ruby")),
    Rule("Perl cannot locate a module", "can't locate", r"can't locate (\S+)\.pm in", _perl),
    Rule(
        "Go cannot find a package",
        "provides package|providing package|is not in goroot|is not in std|cannot find package",
        r"provid\w+ package <w>|package <w> is not in (?:goroot|std)|cannot find package \"([^\"]+)\"",
        _module("go"),
    ),
    Rule(
        "Rust cannot find a crate",
        "undeclared crate|unlinked crate|find crate for|unresolved import",
        r"(?:crate or module|unlinked crate|crate for) <q>|unresolved import `(?!crate|self|super|std)(\w+)",
        _module("rust"),
    ),
    Rule(
        "Java cannot find a package or class",
        "does not exist|classnotfoundexception|load main class",
        r"(?:error:|\]) package ([\w.]+) does not exist|ClassNotFoundException: <w>|load main class <w>",
        _module("java"),
    ),
    Rule(
        "header not found",
        "fatal error",
        r"fatal error: '?([\w./+-]+?)'?(?:: no such file| file not found)",
        _module("c"),
    ),
    Rule(
        "library not found",
        "cannot open shared object|cannot find -l|library not found|library not loaded"
        "|pkg-config search path",
        r"<w>: cannot open shared|(?:cannot find|not found for) -l([\w+.-]+)|not loaded: <w>"
        r"|package <w> was not found",
        _library,
    ),
)

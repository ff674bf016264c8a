"""Loads tree-sitter and its grammar for Bash.

Each package is a compiled module behind an `__init__.py`. Those two files import `typing`, `pathlib`, `tempfile` and
more, which takes a hook longer than all its work. So the compiled modules are loaded alone where they can be.
"""

import sys
from functools import cache

from hotstove._support.host_registry import HOOK_CLOCK
from hotstove._support.light_typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

    from tree_sitter import Language, Parser


def bash_parser() -> "Parser":
    """A new one each time, since threads cannot share a parser."""
    make, language = _parser_and_language()
    return make(language)


@cache
def _parser_and_language() -> "tuple[type[Parser], Language]":
    core = _module_with("tree_sitter", "Language", "Parser")
    return core.Parser, core.Language(_module_with("tree_sitter_bash", "language").language())


def _module_with(package: str, *names: str) -> Any:
    """Only a hook takes the short way: in another program, the package may be imported later, and load it twice."""
    found = _find(package, None) if HOOK_CLOCK.is_running and package not in sys.modules else None
    spec = found and _find(f"{package}._binding", found.submodule_search_locations or [])
    try:
        if spec and spec.loader and (module := spec.loader.create_module(spec)):
            spec.loader.exec_module(module)
            if all(hasattr(module, name) for name in names):
                return module
    except ImportError:
        pass
    return __import__(package)


def _find(name: str, path: list[str] | None) -> "ModuleSpec | None":
    """As `importlib.util.find_spec`, which is slow to load and would import the package."""
    return next(filter(None, (finder.find_spec(name, path) for finder in sys.meta_path)), None)

"""A failure memory for AI agents."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotstove.errors import HotstoveError
    from hotstove.frameworks.functions import guarded
    from hotstove.guard.decisions import Decision
    from hotstove.lessons.briefing import Briefing
    from hotstove.memory import Memory
    from hotstove.pipeline.context import Flag
    from hotstove.pipeline.flow import Result
    from hotstove.run import Run

__all__ = ["Briefing", "Decision", "Flag", "HotstoveError", "Memory", "Result", "Run", "guarded"]

# Every hook imports this package, so each name is loaded when it is first used.
_MODULES = {
    "Briefing": "lessons.briefing",
    "Decision": "guard.decisions",
    "Flag": "pipeline.context",
    "HotstoveError": "errors",
    "Memory": "memory",
    "Result": "pipeline.flow",
    "Run": "run",
    "guarded": "frameworks.functions",
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'hotstove' has no attribute {name!r}")
        import gc

        collecting = gc.isenabled()
        gc.disable()  # importing makes no garbage, and looking for it costs a short process milliseconds
        try:
            return getattr(__import__(f"hotstove.{_MODULES[name]}", fromlist=[name]), name)
        finally:
            if collecting:
                gc.enable()

"""Lists the public surface, one fact a line. To accept additions: python tests/promises/surface.py"""

import asyncio
import inspect
import tomllib
from importlib import import_module
from pathlib import Path

import click

import hotstove
from hotstove.cli.main import commands
from hotstove.hosts import hook
from hotstove.lessons import briefing
from hotstove.predictions import closeout, comparing, observing, packets, predicting, remembering
from hotstove.settings import Settings

SNAPSHOT = Path(__file__).with_name("surface.txt")
ADAPTERS = ("claude_agent_sdk", "langchain", "openai_agents", "pydantic_ai")
RETURNED = (
    briefing.Briefing,
    predicting.Prediction,
    observing.Observation,
    comparing.Comparison,
    remembering.Remembered,
    closeout.Closeout,
)


def function(name, value):
    yield name
    for position, each in enumerate(
        each for each in inspect.signature(value).parameters.values() if each.name != "self"
    ):
        where = "by name" if each.kind is each.KEYWORD_ONLY else f"at {position}"
        yield f"{name}({each.name}) {where}, {'required' if each.default is each.empty else f'default {each.default!r}'}"


def member(name, value):
    if not inspect.isclass(value):
        yield from function(name, value)
        return
    yield name
    yield from (
        f"{name}.{field} at {position}" for position, field in enumerate(getattr(value, "_fields", ()))
    )
    for attribute, inner in vars(value).items():
        if attribute in ("__enter__", "__aenter__") or (attribute[0] != "_" and isinstance(inner, property)):
            yield f"{name}.{attribute}"
        elif inspect.isfunction(inner) and (
            attribute[0] != "_" or (attribute == "__init__" and value is not hotstove.Run)
        ):
            yield from function(f"{name}.{attribute}", inner)


def library():
    for module in (hotstove, *(import_module(f"hotstove.frameworks.{name}") for name in ADAPTERS)):
        for name in module.__all__:
            for line in member(f"{module.__name__}.{name}", getattr(module, name)):
                if ".Guard." not in line or any(
                    part in line for part in ("__init__", "briefing", "wrap_tool_call")
                ):
                    yield line  # a framework's other hooks are the framework's to change
    yield from function("hotstove.hosts.hook.main", hook.main)  # every installed launcher imports it
    for record in RETURNED:
        yield from member(f"returned {record.__name__}", record)


def command_line():
    context = click.Context(commands)
    for name in commands.list_commands(context):
        yield f"command {name}"
        for position, each in enumerate(commands.get_command(context, name).params):
            label = each.opts[0] if isinstance(each, click.Option) else f"argument {position}"
            yield f"command {name} {label}{', required' if each.required else ''}"
            yield from (f"command {name} {label} {choice}" for choice in getattr(each.type, "choices", ()))


def routes():
    from hotstove.server.access import Access
    from hotstove.server.app import create_app

    document = create_app(None, Access("a", "b"), 1).openapi()
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            yield (name := f"route {method.upper()} {path}")
            yield from (f"{name} {each['name']}" for each in route.get("parameters", ()))
            body = (
                route.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            )
            yield from fields(
                name, document["components"]["schemas"].get(body.get("$ref", "").rpartition("/")[2], {})
            )


def fields(name, schema):
    return (
        f"{name} {field}{', required' if field in schema.get('required', ()) else ''}"
        for field in schema.get("properties", ())
    )


def the_rest():
    from hotstove.frameworks.mcp_server import server

    for tool in asyncio.run(server.list_tools()):
        yield from fields(f"mcp {tool.name}", tool.input_schema)
    for packet in (packets.PredictionPacket, packets.ObservationPacket, packets.MemoryPacket):
        yield from (
            f"packet {packet.__name__.removesuffix('Packet').lower()} {field}" for field in packet._fields
        )
    yield from (f"setting {name}" for name in Settings._fields if name != "problems")
    project = tomllib.loads(
        (Path(__file__).resolve().parents[2] / "pyproject.toml").read_text(encoding="utf-8")
    )["project"]
    yield from (f"extra {name}" for name in project["optional-dependencies"] if name not in ("lint", "test"))


def surface():
    return {*library(), *command_line(), *routes(), *the_rest()}


if __name__ == "__main__":
    released = set(SNAPSHOT.read_text().splitlines()) if SNAPSHOT.exists() else set()
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(released | surface())))

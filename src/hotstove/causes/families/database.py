"""SQLite, PostgreSQL, MySQL and Redis."""

from hotstove.causes.file_words import data_files
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Reader, Rule, says
from hotstove.causes.volatile import is_scratch


def _schema(what: str) -> Reader:
    def read(hit: Hit) -> Diagnosis:
        name = hit.value.rpartition(".")[2]
        own = is_scratch(name) or any(map(is_scratch, hit.case.argv()[:2]))
        return hit.found("db-schema", f"{what} {name}", name, "run" if own else "")

    return read


def _file(kind: str) -> Reader:
    def read(hit: Hit) -> Diagnosis:
        files = [*hit.groups, *data_files(hit.case.request)]
        path = hit.resolve(files[0]) if files else ""
        return hit.found(kind, path or "the database", path)

    return read


RULES = (
    Rule(
        "no such column",
        "no such column|no column named|unknown column|does not exist",
        r"(?:no such column:|no column named|unknown column) <w>"
        r"|column <w> (?:of relation \S+ )?does not exist",
        _schema("column"),
    ),
    Rule(
        "no such table",
        "no such table|does not exist|doesn't exist",
        r"no such table: <w>|\b(?:relation|table) <q> does(?: not|n't) exist",
        _schema("table"),
    ),
    Rule(
        "no such function",
        "no such function|does not exist",
        r"no such function: <w>|function (\w+)\(.*does not exist",
        _schema("function"),
    ),
    Rule(
        "no such database or role",
        "does not exist|unknown database",
        r"(database|role|schema|extension) <q> does not exist|unknown (database) <q>",
        says("config", "{0} {1}", "{1}"),
    ),
    Rule(
        "table exists",
        "already exists",
        r"\b(?:table|relation|index) <w> already exists",
        says("exists", "table {0}", "{0}", "run"),
    ),
    Rule(
        "constraint is violated",
        "constraint|duplicate entry",
        r"(\w+(?: null| key)?) constraint failed(?:: <w>)?|violates ([\w -]+) constraint(?: <q>)?"
        r"|(duplicate) entry .* key <q>",
        lambda hit: hit.found("db-constraint", " ".join(hit.groups).lower()),
    ),
    Rule(
        "no right to a table",
        "permission denied for",
        r"denied for (table|schema|database|relation|sequence) <w>",
        says("permission", "{0} {1}"),
    ),
    Rule(
        "SQL syntax error",
        "syntax error|sql syntax",
        r"near <q>: syntax error|syntax error at or near <q>|SQL syntax.* near '(\w+)",
        says("syntax", "SQL: near {0}"),
    ),
    Rule("database is locked", "database is locked|table is locked", "", _file("lock")),
    Rule("database is read-only", "readonly database", "", _file("permission")),
    Rule(
        "database cannot be opened",
        "unable to open database",
        r"open database(?: <q>)?",
        _file("missing-path"),
    ),
    Rule("not a database", "file is not a database|disk image is malformed", "", _file("bad-data")),
    Rule("Redis key has another type", "wrongtype operation", "", says("runtime", "WRONGTYPE")),
)

"""Runs, their calls, and what each run was told."""

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.store.database import Database, columns, marks, starts_with

if TYPE_CHECKING:
    from typing import Literal

    Channel = Literal["briefing", "advice", "check", "lesson"]

MADE_UP_ID = "unnamed:"
HOUR = 3600
NO_HOUR = -1  # in the table `hourly_calls`, for the calls that came without a time


def hour_of(column: str) -> str:
    """SQL for the whole hours since 1970. A cast to an integer rounds down in SQLite, but may round up in PostgreSQL."""
    whole = f"CAST({column} AS BIGINT)"
    return f"(({whole} - CASE WHEN {whole} > {column} THEN 1 ELSE 0 END) / {HOUR})"


class RunRow(NamedTuple):
    id: str
    project: str
    machine: str
    root: str
    started_at: float
    last_at: float
    calls: int = 0
    failures: int = 0
    state: str = "{}"  # JSON: what the run remembers from one call to the next


class CallRow(NamedTuple):
    run_id: str
    seq: int  # 1 for the run's first call
    call_id: str | None
    at: float
    attempt: int  # calls that were issued together share it
    tool: str
    action: str
    text: str
    effects: str  # JSON, or "" for none
    cause_id: str | None
    detail: str | None = ""  # JSON: what learning needs; "" for nothing; None for a call of store format 1
    seconds: float | None = None  # how long it ran; None if unknown
    tokens: int | None = None  # its share of the model's request; None if unknown
    timed: int = 1  # 0 if it came without a time, so that `at` is only when hotstove read it
    ending: str = ""  # if it neither failed nor worked: refused, interrupted, cancelled, held or answered

    @property
    def was_stopped(self) -> bool:
        """Someone kept it from running to its end, whatever its host reported."""
        return self.ending not in ("", "answered")


# For SQL on the table `calls`. Having no cause is not enough: a call that was stopped has none either.
PASSED = "cause_id IS NULL AND ending IN ('', 'answered')"


class Runs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, run_id: str) -> RunRow | None:
        row = self._db.row(f"SELECT {columns(RunRow)} FROM runs WHERE id = ?", run_id)
        return RunRow(*row) if row else None

    def save(self, run: RunRow) -> None:
        self._db.save("runs", run)

    def add_call(self, call: CallRow) -> None:
        self._db.add("calls", call)

    def add_tool_use(self, run_id: str, tool: str, calls: int, failures: int) -> None:
        self._db.write(
            "INSERT INTO tool_use (run_id, tool, calls, failures) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (run_id, tool) DO UPDATE "
            "SET calls = tool_use.calls + excluded.calls, failures = tool_use.failures + excluded.failures",
            run_id,
            tool,
            calls,
            failures,
        )

    def add_to_hours(self, run_id: str, times: list[float | None]) -> None:
        """Count new calls by the hour, given the time of each. These counts stay when the calls are pruned."""
        hours: dict[int, int] = {}
        for at in times:
            hour = NO_HOUR if at is None else int(at // HOUR)
            hours[hour] = hours.get(hour, 0) + 1
        for hour, calls in hours.items():
            self._db.write(
                "INSERT INTO hourly_calls (run_id, hour, calls) VALUES (?, ?, ?) "
                "ON CONFLICT (run_id, hour) DO UPDATE SET calls = hourly_calls.calls + excluded.calls",
                *(run_id, hour, calls),
            )

    def add_own_cost(self, run_id: str, characters_told: int, hook_seconds: float, hook_events: int) -> None:
        self._db.write(
            "UPDATE runs SET characters_told = characters_told + ?, hook_seconds = hook_seconds + ?, "
            "hook_events = hook_events + ? WHERE id = ?",
            *(characters_told, hook_seconds, hook_events, run_id),
        )

    def find_call(self, run_id: str, call_id: str) -> CallRow | None:
        sql = f"SELECT {columns(CallRow)} FROM calls WHERE run_id = ? AND call_id = ?"
        row = self._db.row(sql, run_id, call_id)
        return CallRow(*row) if row else None

    def name_call(self, run_id: str, call_id: str, action: str, text: str | None) -> bool:
        """Replace a made-up call id with the real one, on the first such call that has this action or this text.

        A hook makes an id up when its host gives none.
        """
        sql = (
            "UPDATE calls SET call_id = ? WHERE run_id = ? AND seq = "
            "(SELECT MIN(seq) FROM calls WHERE run_id = ? AND (action = ? OR text = ?) AND call_id LIKE ?)"
        )
        return self._db.execute(sql, call_id, run_id, run_id, action, text, f"{MADE_UP_ID}%") > 0

    def known_call_ids(self, run_id: str, call_ids: list[str]) -> set[str]:
        if not self._db.row("SELECT 1 FROM calls WHERE run_id = ? LIMIT 1", run_id):
            return set()  # most runs of a scan are new, and this is one search for many
        sql = f"SELECT call_id FROM calls WHERE run_id = ? AND call_id IN ({marks(call_ids)})"
        return set(self._db.column(sql, run_id, *call_ids))

    def figures_of(self, run_id: str, call_ids: list[str]) -> list[tuple[str, int, float | None, int | None]]:
        """The id, number, seconds and tokens of those calls that the run has."""
        sql = f"SELECT call_id, seq, seconds, tokens FROM calls WHERE run_id = ? AND call_id IN ({marks(call_ids)})"
        return self._db.rows(sql, run_id, *call_ids)

    def calls_after(self, run_id: str, seq: int, limit: int = 1_000_000) -> list[CallRow]:
        sql = f"SELECT {columns(CallRow)} FROM calls WHERE run_id = ? AND seq > ? ORDER BY seq LIMIT ?"
        return [CallRow(*row) for row in self._db.rows(sql, run_id, seq, limit)]

    def calls_until(self, run_id: str, at: float) -> int:
        """How many calls the run had made by that time."""
        sql = "SELECT COALESCE(MAX(seq), 0) FROM calls WHERE run_id = ? AND at <= ?"
        return int(self._db.column(sql, run_id, at)[0])

    def calls_naming(self, word: str, project: str, since: float, limit: int) -> list[CallRow]:
        """The project's calls after that time whose text contains `word`."""
        sql = (
            f"SELECT {columns(CallRow, 'c')} FROM runs r JOIN calls c ON c.run_id = r.id WHERE r.project = ? "
            "AND r.last_at > ? AND c.at > ? AND REPLACE(c.text, ?, '') <> c.text ORDER BY c.at DESC LIMIT ?"
        )
        return [CallRow(*row) for row in self._db.rows(sql, project, since, since, word, limit)]

    def with_refusals(self, project: str | None) -> list[RunRow]:
        """The runs in which a person refused a command, the oldest first."""
        where, values = ("", ()) if project is None else ("project = ? AND", (project,))
        sql = f"SELECT {columns(RunRow)} FROM runs WHERE {where} state LIKE ? ORDER BY started_at, id"
        return [RunRow(*row) for row in self._db.rows(sql, *values, '%"refusals":%')]

    def effects_after(self, run_id: str, seq: int, limit: int) -> list[tuple[int, str]]:
        sql = "SELECT seq, effects FROM calls WHERE run_id = ? AND seq > ? AND effects <> '' ORDER BY seq LIMIT ?"
        return self._db.rows(sql, run_id, seq, limit)

    def passed_in_another_run(self, run: RunRow, action: str, text: str, after: float) -> bool:
        """Whether another run of the project has made this very call since that time, and it did not fail."""
        sql = (
            "SELECT 1 FROM runs r JOIN calls c ON c.run_id = r.id WHERE r.project = ? AND r.machine = ? "
            "AND r.id <> ? AND r.last_at > ? AND c.at > ? AND c.action = ? AND c.text = ? "
            f"AND {PASSED} LIMIT 1"
        )
        return self._db.row(sql, run.project, run.machine, run.id, after, after, action, text) is not None

    def successes_since(self, cause_id: str, machine: str, word: str) -> list[CallRow]:
        """Some calls with `word` that did not fail, in the run that last met the cause on the machine, or later."""
        sql = "SELECT at, run_id FROM failures WHERE cause_id = ? AND machine = ? ORDER BY at DESC LIMIT 1"
        since, run_id = self._db.row(sql, cause_id, machine) or (None, "")
        recent = "SELECT id, last_at FROM runs WHERE machine = ? ORDER BY started_at DESC LIMIT 150"
        sql = (
            f"SELECT {columns(CallRow)} FROM calls WHERE run_id IN (SELECT id FROM ({recent}) r WHERE last_at >= ?) "
            f"AND (at > ? OR run_id = ?) AND {PASSED} AND (text LIKE ? ESCAPE '!' OR text LIKE ? ESCAPE '!') LIMIT 50"
        )
        starts = starts_with(word)
        return [
            CallRow(*row) for row in self._db.rows(sql, machine, since, since, run_id, starts, f"% {starts}")
        ]

    def changed_its_environment(self, run_id: str, seq: int) -> bool:
        """Whether one of the run's calls up to `seq` set a variable or activated an environment."""
        sql = "SELECT 1 FROM calls WHERE run_id = ? AND seq <= ? AND effects LIKE ? LIMIT 1"
        return self._db.row(sql, run_id, seq, '%["env"%') is not None

    def mention(self, run_id: str, cause_id: str, channel: "Channel", seq: int) -> bool:
        """Note that the run was told of the cause.

        Return false if it had already been told through this channel.
        """
        sql = (
            "INSERT INTO mentions (run_id, cause_id, channel, seq) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
        )
        return self._db.execute(sql, run_id, cause_id, channel, seq) > 0

    def forget_advice(self, run_id: str) -> None:
        self._db.execute(
            "DELETE FROM mentions WHERE run_id = ? AND channel IN ('advice', 'check', 'lesson')", run_id
        )

    def roots(self, project: str, machine: str, runs: int = 2**62) -> list[str]:
        """The folders in which the project's latest `runs` began on that machine, the latest first."""
        # `|| ''` makes SQLite use the index of projects: one machine may have all the runs.
        return self._db.column(
            "SELECT root FROM (SELECT root, started_at FROM runs WHERE project = ? AND machine || '' = ? "
            "AND root <> '' ORDER BY started_at DESC LIMIT ?) r GROUP BY root ORDER BY MAX(started_at) DESC LIMIT 20",
            *(project, machine, runs),
        )

    def has_others(self, run: RunRow) -> bool:
        """Whether its project or its machine has another run, here or on the team's server."""
        other = "SELECT 1 FROM runs WHERE {} = ? AND id <> ?"
        copied = "SELECT 1 FROM team_copies WHERE project = ?"
        sql = f"{other.format('project')} UNION ALL {other.format('machine')} UNION ALL {copied} LIMIT 1"
        return self._db.row(sql, run.project, run.id, run.machine, run.id, run.project) is not None

    def count(self) -> int:
        return int(self._db.column("SELECT COUNT(*) FROM runs")[0])

    def family(self, run_id: str) -> list[str]:
        """The run and its subagents' runs."""
        pattern = starts_with(f"{run_id}/") if ":" in run_id else ""
        return self._db.column("SELECT id FROM runs WHERE id = ? OR id LIKE ? ESCAPE '!'", run_id, pattern)

    def projects(self) -> list[str]:
        return self._db.column("SELECT project FROM runs GROUP BY project ORDER BY COUNT(*) DESC, project")

    def machines(self, project: str | None = None) -> list[str]:
        """Return the machines, the one with most runs first."""
        where, values = ("WHERE project = ?", [project]) if project is not None else ("", [])
        sql = f"SELECT machine FROM runs {where} GROUP BY machine ORDER BY COUNT(*) DESC, machine"
        return self._db.column(sql, *values)

    def transcript_stamps(self, machine: str) -> dict[str, str]:
        """Return the size and time that each transcript had when it was last read to its end."""
        rows = self._db.rows("SELECT path, stamp FROM transcripts WHERE machine = ?", machine)
        return dict(rows)

    def stamp_transcript(self, machine: str, path: str, stamp: str) -> None:
        self._db.write(
            "INSERT INTO transcripts (machine, path, stamp) VALUES (?, ?, ?) "
            "ON CONFLICT (machine, path) DO UPDATE SET stamp = excluded.stamp",
            machine,
            path,
            stamp,
        )

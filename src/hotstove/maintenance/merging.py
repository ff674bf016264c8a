"""Decides what each row of an export adds to a store that may already have, or have forgotten, some of it."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from hotstove.calls.digest import digest
from hotstove.runs.active_run import RunState
from hotstove.store.runs import RunRow
from hotstove.store.spending import OwnCost, raise_own_cost, renew_figures
from hotstove.store.store import Store

Row = dict[str, Any]

BATCH = 200
# For a run that the store has, these are worked out again from its calls.
_DERIVED = ("tool_use", "hourly_calls", "fix_attempts", "learnt", "goal_tries")


class _KnownRun:
    """A run that both the store and the export have. Its new calls go after those of the store."""

    def __init__(self, store: Store, row: RunRow, exported: Row) -> None:
        self.row, self.exported = row, exported
        self.numbers: dict[int, int] = {}  # the new number of each call that was added
        self._store = store
        self._pruned_until = RunState.load(row.state).pruned_until

    def new_calls(self, calls: list[Row]) -> list[Row]:
        """Calls are the same if their ids are or, without ids, if their time and action are."""
        stored = self._store.runs.calls_after(self.row.id, 0, self.row.calls)
        ids = {each.call_id for each in stored if each.call_id}
        unmatched = Counter((each.at, each.action) for each in stored)
        unnamed = Counter((each.at, each.action) for each in stored if not each.call_id)
        new = []
        for call in calls:
            moment, alike = (call["at"], call["action"]), unnamed if call["call_id"] else unmatched
            if call["call_id"] in ids or (
                self._pruned_until is not None and call["at"] <= self._pruned_until
            ):
                continue
            if alike[moment]:
                alike[moment] -= 1
                continue
            self.numbers[call["seq"]] = self.row.calls + len(self.numbers) + 1
            new.append(call | {"seq": self.numbers[call["seq"]]})
        return new

    def add_missing_figures(self, calls: list[Row]) -> None:
        """The export may know the seconds or tokens of a call that the store has without them."""
        known = {call["call_id"]: call for call in calls if call["call_id"]}
        figures = {}
        for each in self._store.runs.calls_after(self.row.id, 0, self.row.calls) if known else ():
            call = known.get(each.call_id, {})
            seconds = call.get("seconds") if each.seconds is None else None
            tokens = call.get("tokens") if each.tokens is None else None
            if (seconds, tokens) != (None, None):
                figures[each.seq] = (seconds, tokens)
        renew_figures(self._store.database, self.row.id, figures)

    @property
    def only_grew(self) -> bool:
        """Whether the export has everything that the store has of this run, and more."""
        return bool(self.numbers) and all(old == new for old, new in self.numbers.items())


class Merger:
    """Call `foresee` first. Then add the causes, the skills, and whole runs. `added` counts the new rows of each table."""

    def __init__(self, store: Store) -> None:
        self.added: Counter[str] = Counter()
        self._store = store
        self._state_of_marks: object = None
        self._marks: dict[str, float] = {}
        self._known: dict[str, _KnownRun] = {}  # among the runs at hand
        self._calls: list[Row] = []  # of one known run, until all of them are read
        self._refused_runs: set[str] = set()
        self._runs_with_gaps: set[str] = set()  # some of their failures were refused
        self._refused_skills: set[str] = set()
        self._lost_causes: set[str] = set()  # some of their failures are refused
        self._failing_causes: set[str] = set()  # some of their failures are not
        self._statuses: dict[str, str] = {}  # of the predicted runs that the store has

    def foresee(self, runs: Iterable[Row], failures: Iterable[Row]) -> None:
        """Works out which causes will lose failures, because something was forgotten here. It only reads."""
        self._read_marks()
        if not self._marks:
            return
        refused = {row["id"] for row in runs if self._is_gone(row) and not self._store.runs.get(row["id"])}
        for row in failures:
            if row["run_id"] in refused or self._has_a_forgotten_cause(row):
                self._lost_causes |= {row["cause_id"], row["own_cause_id"]}
            else:
                self._failing_causes.add(row["cause_id"])

    def causes_to_add(self, causes: list[Row]) -> list[Row]:
        """A cause that only forgotten failures had is left out, as is any cause that was merged into it."""
        merged = {row["id"]: row["merged_into"] for row in causes}
        lost = {
            name
            for name in self._lost_causes
            if (counted := merged.get(name) or name) not in self._failing_causes
            and not self._store.causes.failures(counted, 1)
        }
        return [row for row in causes if lost.isdisjoint((row["id"], row["merged_into"]))]

    def add(self, tables: dict[str, list[Row]]) -> None:
        """Call it in a transaction. All the rows of a run must come together, with the tables in an export's order."""
        self._read_marks()
        self._known = {}
        for table, rows in tables.items():
            self._insert(table, [kept for row in rows if (kept := self._admit(table, row))])
            self._add_calls_of_known_run()

    def _read_marks(self) -> None:
        """Someone may forget a run or a project while the import goes on."""
        if (state := self._store.tables.state_of_marks()) != self._state_of_marks:
            self._state_of_marks, self._marks = state, self._store.forgetting.marks()

    def _insert(self, table: str, rows: list[Row]) -> None:
        for start in range(0, len(rows), BATCH):
            values = [list(row.values()) for row in rows[start : start + BATCH]]
            self.added[table] += self._store.tables.add(table, list(rows[0]), values)

    def _admit(self, table: str, row: Row) -> Row | None:
        """The row as it should be added, or None."""
        if table == "runs":
            return self._run(row)
        if table == "failures":
            return self._failure(row)
        if row.get("run_id") in self._refused_runs or row.get("skill_id") in self._refused_skills:
            return None
        if table == "calls":
            return self._call(row)
        if table == "skills":
            return self._skill(row)
        if table == "memories":
            return self._memory(row)
        if table == "decisions" and row["kind"] == "breaker" and row["run_id"] in self._runs_with_gaps:
            return None  # it quotes the calls that failed
        if table in ("former_names", "taught_lessons") and self._was_forgotten(
            "project", row["project"], row.get("at", 0)
        ):
            return None
        if table in _DERIVED and row["run_id"] in self._known:
            return None
        if table in ("predictions", "packets") and row["run_id"] in self._known:
            self._follow_prediction(table, row)
        quotes_a_lost_cause = table == "goal_tries" and any(
            name in row["way"] and self._was_forgotten("cause", name, row["at"]) for name in self._lost_causes
        )
        return None if quotes_a_lost_cause or self._is_of_a_lost_cause(row) else row

    def _was_forgotten(self, kind: str, name: object, at: float) -> bool:
        return bool(self._marks and name) and at <= self._marks.get(digest(kind, str(name)), -1)

    def _is_of_a_lost_cause(self, row: Row) -> bool:
        cause_id = row.get("cause_id")
        return cause_id in self._lost_causes and (
            not self._store.causes.get(row["cause_id"])
            or self._was_forgotten("cause", cause_id, row.get("at") or row.get("created_at") or 0)
        )

    def _run(self, row: Row) -> Row | None:
        if stored := self._store.runs.get(row["id"]):
            self._known[stored.id] = _KnownRun(self._store, stored, row)
            own = OwnCost(*(row.get(name, 0) for name in OwnCost._fields))
            raise_own_cost(self._store.database, stored.id, own)
            return None
        if self._is_gone(row):
            self._refused_runs.add(row["id"])
            return None
        return row

    def _is_gone(self, run: Row) -> bool:
        return (
            self._was_forgotten("run", run["id"], 0)
            or self._was_forgotten("pruned", run["id"], run["last_at"])
            or self._was_forgotten("project", run["project"], run["started_at"])
        )

    def _has_a_forgotten_cause(self, failure: Row) -> bool:
        return any(
            self._was_forgotten("cause", failure[each], failure["at"])
            for each in ("cause_id", "own_cause_id")
        )

    def _call(self, row: Row) -> Row | None:
        if self._was_forgotten("cause", row["cause_id"], row["at"]):
            row = row | {"cause_id": None, "text": "(forgotten)", "detail": ""}
        if row["run_id"] not in self._known:
            return row
        if self._calls and self._calls[0]["run_id"] != row["run_id"]:
            self._add_calls_of_known_run()
        self._calls.append(row)
        return None

    def _add_calls_of_known_run(self) -> None:
        calls, self._calls = self._calls, []
        if not calls:
            return
        known = self._known[calls[0]["run_id"]]
        known.add_missing_figures(calls)
        if not (new := known.new_calls(calls)):
            return
        self._insert("calls", new)
        run = known.row
        for call in new:
            self._store.runs.add_tool_use(run.id, call["tool"], 1, int(call["cause_id"] is not None))
        self._store.runs.add_to_hours(run.id, [call["at"] if call.get("timed", 1) else None for call in new])
        self._store.runs.save(
            run._replace(
                started_at=min(run.started_at, *(call["at"] for call in new)),
                last_at=max(run.last_at, *(call["at"] for call in new)),
                calls=run.calls + len(new),
                failures=run.failures + sum(call["cause_id"] is not None for call in new),
                state=known.exported["state"] if known.only_grew else run.state,
            )
        )
        self._store.tables.delete_runs_memories(run.id)  # the new calls may have disproved them

    def _failure(self, row: Row) -> Row | None:
        run_id, known = row["run_id"], self._known.get(row["run_id"])
        if self._has_a_forgotten_cause(row) or run_id in self._refused_runs:
            self._lost_causes |= {row["cause_id"], row["own_cause_id"]}
            self._runs_with_gaps.add(run_id)
            if not known and (run := self._store.runs.get(run_id)):
                self._store.runs.save(run._replace(failures=run.failures - 1))
                self._store.runs.add_tool_use(run_id, row["tool"], 0, -1)
            return None
        if known is None:
            return row
        seq = known.numbers.get(row["seq"])
        unlearnt = {"cost": 1, "recovered": 0, "recovery": ""}  # here, other calls may follow it
        return row | unlearnt | {"seq": seq, "project": known.row.project} if seq else None

    def _skill(self, row: Row) -> Row | None:
        forgotten = self._is_of_a_lost_cause(row) or self._was_forgotten(
            "project", row["project"], row["created_at"]
        )
        if forgotten and not self._store.skills.get(row["id"]):
            self._refused_skills.add(row["id"])
        return None if forgotten else row

    def _memory(self, row: Row) -> Row | None:
        """Of two versions of an automatic memory, the later one stays."""
        if row["origin"] != "automatic":
            return row | {"cause_id": ""} if self._is_of_a_lost_cause(row) else row
        cited = {ref.rpartition("#")[0] for ref in map(str, json.loads(row["evidence_refs"]))}
        if self._is_of_a_lost_cause(row) or any(self._was_forgotten("run", run_id, 0) for run_id in cited):
            return None
        if (
            (known := self._known.get(row["run_id"]))
            and row["owner"].startswith("run:")
            and not known.only_grew
        ):
            return None
        if (stored := self._store.memories.get(row["id"])) and stored.at < row["at"]:
            self._store.memories.delete(stored.id)
        return row

    def _follow_prediction(self, table: str, row: Row) -> None:
        """A predicted run that has more packets in the export takes its status from there too."""
        archive, run_id = self._store.archive, row["run_id"]
        if table == "predictions":
            self._statuses[run_id] = row["status"]
        elif row["number"] > len(archive.packets(run_id)) and (stored := archive.prediction(run_id)):
            status: Any = self._statuses.get(run_id, stored.status)
            archive.save(stored._replace(status=status))

"""The steps that bring a store up to date. A released step is never edited: add the next one."""

from collections.abc import Callable

from hotstove.errors import StoreError
from hotstove.store.database import Database

Migration = Callable[[Database], None]

_FIRST = """
CREATE TABLE migrations (version INTEGER PRIMARY KEY);

CREATE TABLE runs (
    id TEXT PRIMARY KEY, project TEXT NOT NULL, machine TEXT NOT NULL, root TEXT NOT NULL,
    started_at DOUBLE PRECISION NOT NULL, last_at DOUBLE PRECISION NOT NULL,
    calls INTEGER NOT NULL, failures INTEGER NOT NULL, state TEXT NOT NULL
);
CREATE INDEX runs_by_project ON runs (project, started_at);
CREATE INDEX runs_by_machine ON runs (machine, started_at);

CREATE TABLE calls (
    run_id TEXT NOT NULL, seq INTEGER NOT NULL, call_id TEXT, at DOUBLE PRECISION NOT NULL,
    attempt INTEGER NOT NULL, tool TEXT NOT NULL, action TEXT NOT NULL, text TEXT NOT NULL,
    effects TEXT NOT NULL, cause_id TEXT,
    PRIMARY KEY (run_id, seq)
);
CREATE UNIQUE INDEX calls_once ON calls (run_id, call_id) WHERE call_id IS NOT NULL;

CREATE TABLE tool_use (
    run_id TEXT NOT NULL, tool TEXT NOT NULL, calls INTEGER NOT NULL, failures INTEGER NOT NULL,
    PRIMARY KEY (run_id, tool)
);

CREATE TABLE causes (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, subject TEXT NOT NULL, scope TEXT NOT NULL,
    need TEXT NOT NULL, grouping_key TEXT NOT NULL, grouping_version INTEGER NOT NULL,
    ignored INTEGER NOT NULL, merged_into TEXT NOT NULL, resolved_after DOUBLE PRECISION
);
CREATE INDEX causes_by_merge ON causes (merged_into);

CREATE TABLE failures (
    run_id TEXT NOT NULL, seq INTEGER NOT NULL, cause_id TEXT NOT NULL, own_cause_id TEXT NOT NULL,
    project TEXT NOT NULL, machine TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, attempt INTEGER NOT NULL,
    tool TEXT NOT NULL, text TEXT NOT NULL, exit_code BIGINT, hidden INTEGER NOT NULL, line TEXT NOT NULL,
    rule TEXT NOT NULL, cost INTEGER NOT NULL, recovered INTEGER NOT NULL, excerpt TEXT NOT NULL,
    reading TEXT NOT NULL,
    PRIMARY KEY (run_id, seq)
);
CREATE INDEX failures_by_cause ON failures (cause_id, at, run_id, project, cost);

CREATE TABLE fix_attempts (
    cause_id TEXT NOT NULL, fix_key TEXT NOT NULL, run_id TEXT NOT NULL, project TEXT NOT NULL,
    machine TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, worked INTEGER NOT NULL, tied INTEGER NOT NULL,
    text TEXT NOT NULL, risk TEXT NOT NULL, reason TEXT NOT NULL, failed_call TEXT NOT NULL,
    next_call TEXT NOT NULL,
    PRIMARY KEY (cause_id, fix_key, run_id)
);

CREATE TABLE mentions (
    run_id TEXT NOT NULL, cause_id TEXT NOT NULL, channel TEXT NOT NULL, seq INTEGER NOT NULL,
    PRIMARY KEY (run_id, cause_id, channel)
);

CREATE TABLE memories (
    id TEXT PRIMARY KEY, trigger TEXT NOT NULL, owner TEXT NOT NULL, origin TEXT NOT NULL,
    status TEXT NOT NULL, cause_id TEXT NOT NULL, state_before TEXT NOT NULL, action_tried TEXT NOT NULL,
    predicted TEXT NOT NULL, actual TEXT NOT NULL, inferred_reason TEXT NOT NULL, avoid_rule TEXT NOT NULL,
    retry_condition TEXT NOT NULL, evidence_refs TEXT NOT NULL, run_id TEXT NOT NULL, seq INTEGER NOT NULL,
    attempt INTEGER NOT NULL, at DOUBLE PRECISION NOT NULL, failures INTEGER NOT NULL, runs INTEGER NOT NULL,
    held_runs INTEGER NOT NULL, contradictions INTEGER NOT NULL,
    CHECK (avoid_rule <> '' OR retry_condition <> '')
);
CREATE INDEX memories_by_owner ON memories (owner, trigger);
CREATE INDEX memories_written ON memories (at) WHERE origin <> 'automatic';
CREATE INDEX memories_by_cause ON memories (cause_id, owner, at);

CREATE TABLE decisions (
    run_id TEXT NOT NULL, number INTEGER NOT NULL, id TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
    seq INTEGER NOT NULL, kind TEXT NOT NULL, action TEXT NOT NULL, would TEXT NOT NULL, call TEXT NOT NULL,
    reason TEXT NOT NULL, memory_id TEXT NOT NULL, cause_id TEXT NOT NULL, score DOUBLE PRECISION,
    PRIMARY KEY (run_id, number)
);
CREATE INDEX decisions_by_id ON decisions (id, at);
CREATE INDEX decisions_by_cause ON decisions (cause_id);
CREATE INDEX decisions_by_time ON decisions (at);

CREATE TABLE retries (
    run_id TEXT NOT NULL, hold_id TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, asked_by TEXT NOT NULL,
    why TEXT NOT NULL, times INTEGER NOT NULL, used INTEGER NOT NULL, awaits_command INTEGER NOT NULL,
    PRIMARY KEY (run_id, hold_id, at)
);

CREATE TABLE predictions (
    run_id TEXT PRIMARY KEY, repo TEXT NOT NULL, action TEXT NOT NULL, status TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL
);

CREATE TABLE packets (
    run_id TEXT NOT NULL, number INTEGER NOT NULL, kind TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (run_id, number)
);

CREATE TABLE chores (name TEXT PRIMARY KEY, at DOUBLE PRECISION NOT NULL);

CREATE TABLE forgotten (id TEXT PRIMARY KEY, at DOUBLE PRECISION NOT NULL);

CREATE TABLE skills (
    id TEXT PRIMARY KEY, cause_id TEXT NOT NULL, name TEXT NOT NULL, status TEXT NOT NULL,
    text TEXT NOT NULL, edited INTEGER NOT NULL, risk TEXT NOT NULL, risk_reason TEXT NOT NULL,
    fix_key TEXT NOT NULL, created_at DOUBLE PRECISION NOT NULL, decided_at DOUBLE PRECISION,
    kind TEXT NOT NULL, project TEXT NOT NULL, remedy TEXT NOT NULL, revises TEXT NOT NULL,
    verdict TEXT NOT NULL, flag TEXT NOT NULL
);
CREATE INDEX skills_by_cause ON skills (cause_id);

CREATE TABLE exposures (
    skill_id TEXT NOT NULL, run_id TEXT NOT NULL, arm TEXT NOT NULL, followed INTEGER NOT NULL,
    calls_read INTEGER NOT NULL,
    PRIMARY KEY (skill_id, run_id)
);

CREATE TABLE reviews (
    skill_id TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, decision TEXT NOT NULL, note TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (skill_id, at, decision)
);

CREATE TABLE skill_files (
    machine TEXT NOT NULL, path TEXT NOT NULL, skill_id TEXT NOT NULL, role TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (machine, path)
);

CREATE TABLE transcripts (
    machine TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT NOT NULL,
    PRIMARY KEY (machine, path)
)
"""

# `calls.detail` is NULL for the calls of format 1, which are learnt from their text.
_LESSONS = """
ALTER TABLE calls ADD COLUMN detail TEXT;
ALTER TABLE calls ADD COLUMN seconds DOUBLE PRECISION;
ALTER TABLE calls ADD COLUMN tokens BIGINT;
ALTER TABLE calls ADD COLUMN timed INTEGER NOT NULL DEFAULT 1;
ALTER TABLE calls ADD COLUMN ending TEXT NOT NULL DEFAULT '';

ALTER TABLE failures ADD COLUMN timed INTEGER NOT NULL DEFAULT 1;
CREATE TABLE hourly_calls (
    run_id TEXT NOT NULL, hour BIGINT NOT NULL, calls INTEGER NOT NULL, PRIMARY KEY (run_id, hour)
);

ALTER TABLE failures ADD COLUMN recovery TEXT NOT NULL DEFAULT '';
ALTER TABLE failures ADD COLUMN seconds DOUBLE PRECISION;
ALTER TABLE failures ADD COLUMN tokens BIGINT;
ALTER TABLE failures ADD COLUMN calls_with_seconds INTEGER NOT NULL DEFAULT 0;
ALTER TABLE failures ADD COLUMN calls_with_tokens INTEGER NOT NULL DEFAULT 0;
DROP INDEX failures_by_cause;
CREATE INDEX failures_by_cause ON failures (
    cause_id, at, run_id, project, machine, cost, timed, seconds, tokens, calls_with_seconds, calls_with_tokens
);

ALTER TABLE runs ADD COLUMN characters_told BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN hook_seconds DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN hook_events INTEGER NOT NULL DEFAULT 0;

ALTER TABLE fix_attempts ADD COLUMN seq INTEGER NOT NULL DEFAULT 0;
ALTER TABLE fix_attempts ADD COLUMN program TEXT NOT NULL DEFAULT '';
ALTER TABLE fix_attempts ADD COLUMN detail TEXT NOT NULL DEFAULT '';
CREATE INDEX fix_attempts_by_key ON fix_attempts (fix_key, program, at);
CREATE INDEX fix_attempts_by_cause ON fix_attempts (cause_id, at DESC, run_id, fix_key);
CREATE INDEX fix_attempts_by_run ON fix_attempts (run_id);

CREATE TABLE learnt (run_id TEXT PRIMARY KEY, calls INTEGER NOT NULL);

CREATE TABLE goal_tries (
    run_id TEXT NOT NULL, seq INTEGER NOT NULL, position INTEGER NOT NULL, project TEXT NOT NULL,
    machine TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, goal TEXT NOT NULL, program TEXT NOT NULL,
    worked INTEGER NOT NULL, after_setup INTEGER NOT NULL, after_failures INTEGER NOT NULL,
    cause_id TEXT NOT NULL, way TEXT NOT NULL,
    PRIMARY KEY (run_id, seq, position)
);
CREATE INDEX goal_tries_by_goal ON goal_tries (project, goal, at);
CREATE INDEX goal_tries_by_program ON goal_tries (project, program, at);
CREATE INDEX goal_tries_notable ON goal_tries (project, goal, at) WHERE after_setup + after_failures > 0;

CREATE TABLE lesson_reviews (
    lesson_id TEXT PRIMARY KEY, status TEXT NOT NULL, version TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
    note TEXT NOT NULL
);

CREATE TABLE lesson_history (
    lesson_id TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, decision TEXT NOT NULL, reviewer TEXT NOT NULL,
    PRIMARY KEY (lesson_id, at, decision)
);
ALTER TABLE reviews ADD COLUMN reviewer TEXT NOT NULL DEFAULT '';

CREATE TABLE tokens (
    digest TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, created_at DOUBLE PRECISION NOT NULL,
    created_by TEXT NOT NULL, revoked_at DOUBLE PRECISION
);
CREATE UNIQUE INDEX tokens_in_use ON tokens (name) WHERE revoked_at IS NULL;
CREATE TABLE sign_ins (digest TEXT PRIMARY KEY, token_id TEXT NOT NULL, expires_at DOUBLE PRECISION NOT NULL);

CREATE TABLE taught_lessons (
    id TEXT NOT NULL, source TEXT NOT NULL, project TEXT NOT NULL, machine TEXT NOT NULL, origin TEXT NOT NULL,
    status TEXT NOT NULL, text TEXT NOT NULL, avoid TEXT NOT NULL, instead TEXT NOT NULL, risk TEXT NOT NULL,
    risk_reason TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, runs TEXT NOT NULL,
    PRIMARY KEY (source, id)
);

CREATE TABLE former_names (
    name TEXT NOT NULL, machine TEXT NOT NULL, project TEXT NOT NULL,
    PRIMARY KEY (name, machine)
);
CREATE INDEX runs_by_root ON runs (root);

CREATE TABLE sent_runs (
    run_id TEXT NOT NULL, server TEXT NOT NULL, first_call TEXT NOT NULL, calls INTEGER NOT NULL,
    seq INTEGER NOT NULL, decision INTEGER NOT NULL, notes INTEGER NOT NULL, refusal TEXT NOT NULL,
    PRIMARY KEY (run_id, server)
);

CREATE TABLE team_copies (
    project TEXT NOT NULL, machine TEXT NOT NULL, server TEXT NOT NULL, version TEXT NOT NULL,
    causes TEXT NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (project, machine)
);

CREATE TABLE team_skills (
    skill_id TEXT PRIMARY KEY, server TEXT NOT NULL, project TEXT NOT NULL, has_file INTEGER NOT NULL
);

CREATE TABLE draft_stamps (skill_id TEXT PRIMARY KEY, stamp TEXT NOT NULL);
CREATE INDEX skills_by_name ON skills (name);
CREATE INDEX skill_files_by_skill ON skill_files (skill_id, machine, path);

CREATE INDEX memories_by_run ON memories (run_id);
CREATE INDEX exposures_by_run ON exposures (run_id);
CREATE INDEX mentions_by_cause ON mentions (cause_id);
CREATE INDEX goal_tries_by_cause ON goal_tries (cause_id) WHERE cause_id <> '';
CREATE INDEX failures_of_merged_causes ON failures (own_cause_id) WHERE own_cause_id <> cause_id;

CREATE TABLE skill_causes (skill_id TEXT NOT NULL, cause_id TEXT NOT NULL, PRIMARY KEY (cause_id, skill_id));
CREATE INDEX skill_causes_by_skill ON skill_causes (skill_id, cause_id)
"""


def run_script(database: Database, script: str) -> None:
    for statement in script.split(";"):
        database.execute(statement)


def _create_tables(database: Database) -> None:
    run_script(database, _FIRST)


def _add_lessons(database: Database) -> None:
    from hotstove.store.format_1 import convert_rows

    run_script(database, _LESSONS)
    convert_rows(database)


MIGRATIONS = (_create_tables, _add_lessons)


def migrate(
    database: Database, steps: tuple[Migration, ...] = MIGRATIONS, opened_as: tuple[str, float] | None = None
) -> None:
    """Applies all missing steps or none. It is safe for several processes to do this at once.

    `opened_as` is the store's location and how long the caller waits. With it, another process may do the work.
    """
    if (found := _checked_version(database, steps)) == len(steps):
        return
    if found and opened_as:
        from hotstove.store.long_migration import hand_over_if_large

        hand_over_if_large(database, *opened_as)
    with database.transaction("migrations"):
        for version in range(_checked_version(database, steps), len(steps)):
            steps[version](database)
            database.execute("INSERT INTO migrations (version) VALUES (?)", version + 1)


def _checked_version(database: Database, steps: tuple[Migration, ...]) -> int:
    version = database.schema_version()
    if version > len(steps):
        raise StoreError(
            f"the store {database.name} was written by a newer hotstove (format {version}; this one reads "
            f"up to {len(steps)}). Upgrade hotstove. The store was left as it is."
        )
    return version

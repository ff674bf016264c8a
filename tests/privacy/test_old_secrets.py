"""What the last release stored is redacted again."""

import io
import json
from pathlib import Path

import pytest

from hotstove import Memory
from hotstove.calls.digest import digest
from hotstove.machine.projects import this_machine
from hotstove.maintenance import old_secrets
from hotstove.maintenance.export_file import write_export
from hotstove.memory import context_of, store_of
from hotstove.store.migrations import MIGRATIONS, migrate
from hotstove.store.store import open_database
from hotstove.store.texts import Texts

SECRET = "Zq8vX2mK9pLw4Rt7"
COMMAND = f"python app.py --password {SECRET}"
RELEASED = Path(__file__).parents[1] / "promises/format-1/export.jsonl"


def old_records(note="read it"):
    """The released sample, with a secret in a command, and so in every column that quotes the command."""
    text = RELEASED.read_text().replace("python app.py", COMMAND).replace('"read it"', json.dumps(note))
    text = text.replace(r"\"python\", \"app.py\"", rf"\"python\", \"app.py\", \"--password\", \"{SECRET}\"")
    assert text.count(SECRET) > 15
    return [json.loads(line) for line in text.splitlines()[1:-1]]


@pytest.fixture
def old_store(store_location, home):
    def make(records):
        database = open_database(store_location or str(home / "hotstove/hotstove.db"), 5)
        migrate(database, MIGRATIONS[:1])
        for record in records:
            if isinstance(record, dict):
                table, names = record["table"], record["columns"]
            else:
                sql = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
                database.execute(sql, *record)
        database.close()

    return make


def on_disk(home):
    return b"".join(each.read_bytes() for each in home.rglob("*") if each.is_file())


def test_an_old_store_loses_its_secrets_and_keeps_its_ids(old_store, cli, home):
    old_store(old_records())
    with Memory() as still_open:
        causes = cli("causes", "--json")
        assert SECRET.encode() not in on_disk(home)
        assert Texts(store_of(still_open).database).redacted_until() is None
    released = json.loads(RELEASED.with_name("causes.json").read_text())
    assert {(each["id"], each["failures"]) for each in causes} == {(e["id"], e["failures"]) for e in released}
    exported = cli("export").stdout
    assert SECRET not in exported
    assert "python app.py --password [redacted]" in exported


def test_an_old_export_loses_its_secrets(cli, home):
    write_export("store", old_records(), file := io.BytesIO())
    cli("import", "-", input=file.getvalue().replace(b'"format": %d' % len(MIGRATIONS), b'"format": 1', 1))
    assert SECRET not in cli("export").stdout
    assert SECRET.encode() not in on_disk(home)


def test_a_published_file_is_redacted_with_its_skill(old_store, cli, home):
    records = old_records()
    skill = next(each for each in records if isinstance(each, list) and "active" in each and "skill" in each)
    file, text = home / ".claude/skills/a/SKILL.md", skill[4]
    assert SECRET in text
    file.parent.mkdir(parents=True)
    file.write_text(text)
    machine = f"{this_machine()} {digest(str(home), size=4)}"
    heading = {"table": "skill_files", "columns": ["machine", "path", "skill_id", "role", "digest"]}
    old_store([*records, heading, [machine, str(file), skill[0], "published", digest(text)]])
    cli("causes")
    assert file.read_text() == text.replace(SECRET, "[redacted]")


def test_a_persons_note_is_reported_and_not_changed(old_store, cli):
    old_store(old_records(note := "tried with --password Hy6tR3eW8qAz"))
    assert "a secret in a review of the skill" in cli("causes").stderr
    assert note in cli("export").stdout


def test_processes_with_no_time_to_spare_finish_it_between_them(old_store, cli, home, monkeypatch):
    old_store(old_records())
    places = []
    for _ in range(100):
        with Memory() as memory:
            if old_secrets.redact_old_rows(store_of(memory), context_of(memory).settings, seconds=0):
                break
            places.append(json.dumps(Texts(store_of(memory).database).redacted_until()))
    assert 10 < len(places) == len(set(places)) < 100
    assert SECRET.encode() not in on_disk(home)


def test_a_large_file_is_rewritten_by_a_command_and_never_by_a_hook(old_store, cli, home, monkeypatch):
    monkeypatch.setattr(old_secrets, "QUICKLY_ERASED_CALLS", 1)
    old_store(old_records())
    assert "`hotstove consolidate` finishes that" in cli("causes").stderr
    cli("consolidate")
    assert cli("causes").stderr == ""
    assert SECRET.encode() not in on_disk(home)

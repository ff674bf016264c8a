"""Laptops with stores of their own send their runs to a real server."""

import copy
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import NO_TARGET, PYTHON_THEN_PYTHON3, Agent, no_file, ok, play, play_runs

from hotstove import Memory
from hotstove.lessons.proposals import propose_for_agent
from hotstove.lessons.teaching import new_lesson
from hotstove.maintenance import pruning
from hotstove.maintenance.forgetting import forget_for_good
from hotstove.maintenance.old_secrets import redact_old_rows
from hotstove.maintenance.store_export import add_records, all_records
from hotstove.memory import store_of
from hotstove.server.arriving_runs import take_in
from hotstove.server.sync_bodies import RunPiece
from hotstove.settings import Settings
from hotstove.skills.effect import effect_of
from hotstove.store.exposures import Exposure
from hotstove.store.tables import KEYS
from hotstove.store.texts import Texts
from hotstove.team import pieces
from hotstove.team.connection import Server, ServerError
from hotstove.team.sending import Sent, Waiting, send, waiting

YEAR = 365 * 86400


class Recording(Server):
    def __init__(self, url):
        super().__init__(url, "agent-token")
        self.bodies = []

    def post(self, path, body, seconds):
        self.bodies.append(body)
        return super().post(path, body, seconds)


class Laptop:
    def __init__(self, path, address):
        self.path, self.memory = path, Memory(path, live=False)
        self.store, self.server = store_of(self.memory), Recording(address)
        self.settings = Settings(server=address, agent_token="agent-token", send_projects=("shop",))

    def send(self):
        return send(self.store, self.settings, self.server, 60)

    def send_again(self):
        """As if no confirmation had ever arrived."""
        self.store.database.execute("DELETE FROM sent_runs")
        self.store.database.execute("DELETE FROM chores")
        return self.send()

    def waiting(self):
        return waiting(self.store, self.settings)


@pytest.fixture
def laptops(tmp_path, address):
    made = []

    def make(name):
        made.append(Laptop(tmp_path / f"{name}.db", address))
        return made[-1]

    yield make
    for each in made:
        each.memory.close()


@pytest.fixture
def laptop(laptops):
    return laptops("ana")


@pytest.fixture
def team(memory):
    return store_of(memory)


def counts(store):
    return store.database.rows("SELECT id, calls, failures FROM runs ORDER BY id")


def everything(store):
    return {table: list(store.tables.rows(table)) for table in KEYS}


def test_the_server_learns_from_what_arrives_and_briefs_a_new_runner(laptop, memory, team, cli):
    play_runs(laptop.memory, 3, *PYTHON_THEN_PYTHON3)
    assert laptop.waiting() == Waiting(runs=3, calls=6)
    assert laptop.send() == Sent(runs=3, calls=6)
    assert laptop.waiting() == Waiting()
    for table in ("calls", "tool_use", "causes"):
        assert everything(team)[table] == everything(laptop.store)[table]
    assert len(everything(team)["fix_attempts"]) == 3
    assert "python3" in memory.run("new", "shop", "laptop").briefing().text
    cli("consolidate")
    assert [each.name for each in team.skills.all("draft")] == ["use-python3-instead-of-python"]


def test_sending_again_changes_nothing_and_a_run_that_goes_on_sends_the_rest(laptop, team):
    play(laptop.memory, "run", ok("ls"), ok("ls"), PYTHON_THEN_PYTHON3[0], at=1000)
    laptop.send()
    before = everything(team)
    assert (laptop.send(), len(laptop.server.bodies)) == (Sent(), 1)
    assert laptop.send_again().calls == 0
    assert everything(team) == before
    play(laptop.memory, "run", PYTHON_THEN_PYTHON3[1], ok("ls"), at=1000)
    assert laptop.send().calls == len(laptop.server.bodies[-1]["runs"][0]["calls"]) == 2
    assert counts(team) == [("run", 5, 1)]
    assert len(everything(team)["fix_attempts"]) == 1


def test_processes_that_send_at_once_store_each_call_once(laptop, laptops, team):
    play_runs(laptop.memory, 20, *PYTHON_THEN_PYTHON3)
    with ThreadPoolExecutor() as pool:
        sent = list(pool.map(Laptop.send, [laptops("ana") for _ in range(4)]))
    assert sum(each.calls for each in sent) == 40
    assert counts(team) == counts(laptop.store)


def test_a_huge_run_and_a_backlog_go_in_bounded_pieces(laptop, team):
    with laptop.store.transaction():
        play(laptop.memory, "huge", *(no_file(f"{n}.txt") if n % 50 else ok("ls") for n in range(450)))
        play_runs(laptop.memory, 60, ok("ls"))
    laptop.store.database.execute("UPDATE calls SET text = ? WHERE seq BETWEEN 2 AND 31", "x" * 300_000)
    assert laptop.send() == Sent(runs=61, calls=510)
    assert max(len(str(each)) for each in laptop.server.bodies) < 2 * pieces.USUAL_BYTES
    assert counts(team) == counts(laptop.store)
    assert everything(team)["calls"] == everything(laptop.store)["calls"]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE calls SET detail = '[1' WHERE run_id = 'bad'",
        "UPDATE calls SET effects = '7' WHERE run_id = 'bad'",
        "UPDATE calls SET at = 1e300 WHERE run_id = 'bad'",
        "UPDATE calls SET attempt = 'x' WHERE run_id = 'bad'",
        "UPDATE calls SET attempt = 9000000000 WHERE run_id = 'bad'",
        "UPDATE calls SET text = hex(zeroblob(5000000)) WHERE run_id = 'bad'",
        "UPDATE failures SET own_cause_id = 'none' WHERE run_id = 'bad'",
        "UPDATE runs SET state = '{' WHERE id = 'bad'",
    ],
)
def test_a_bad_run_waits_and_keeps_no_other_out(laptop, team, damage):
    for name in ("early", "bad", "late"):
        play(laptop.memory, name, *PYTHON_THEN_PYTHON3)
    laptop.store.database.execute(damage)
    (problem,) = laptop.send().problems
    assert problem.startswith("The run bad was not sent: ")
    assert counts(team) == [("early", 2, 1), ("late", 2, 1)]
    assert laptop.waiting() == Waiting(1, 2, (problem,))


@pytest.mark.parametrize("machine", ["laptop", "other"])
def test_two_machines_that_chose_one_id_keep_their_own_runs(laptops, team, machine):
    ana, ben = laptops("ana"), laptops("ben")
    for _ in range(2):
        play(ana.memory, "ci", *PYTHON_THEN_PYTHON3)
        play(ben.memory, "ci", PYTHON_THEN_PYTHON3[0], machine=machine)
        assert (ana.send().calls, ben.send().calls) == (2, 1)
        assert (ana.send_again().calls, ben.send_again().calls) == (0, 0)
    assert [(name[:3], *rest) for name, *rest in counts(team)] == [("ci", 4, 2), ("ci~", 2, 2)]


def test_two_copies_of_a_store_that_go_on_with_one_run_lose_no_call(laptop, laptops, team, tmp_path):
    play(laptop.memory, "ci", ok("ls"))
    laptop.send()
    laptop.memory.close()
    shutil.copy(laptop.path, tmp_path / "copy.db")
    both = {"a": laptop, "b": laptops("copy")}
    for number in "12":
        for name, each in both.items():
            play(each.memory, "ci", ok(f"ls {name}{number}"), call_id=number)
            assert (each.send().calls, each.send_again().calls) == (1, 0)
    assert [each.text for each in team.runs.calls_after("ci", 0)] == [
        "ls",
        "ls a1",
        "ls b1",
        "ls a2",
        "ls b2",
    ]


def test_a_run_that_was_imported_on_the_server_is_not_stored_again(laptop, team):
    play(laptop.memory, "run", *PYTHON_THEN_PYTHON3)
    add_records(team, [list(each) if isinstance(each, tuple) else each for each in all_records(laptop.store)])
    play(laptop.memory, "run", ok("ls"))
    assert laptop.send().calls == 1
    assert counts(team) == [("run", 3, 1)]


def test_a_server_that_lost_the_start_of_a_run_gets_all_of_it(laptop, team):
    play(laptop.memory, "run", *PYTHON_THEN_PYTHON3)
    laptop.send()
    team.forgetting.prune_run("run")
    play(laptop.memory, "run", ok("ls"))
    assert laptop.send() == Sent(runs=1, calls=3)


@pytest.mark.parametrize("skew", [0, 3600])
@pytest.mark.parametrize("kind", ["run", "cause", "project"])
def test_what_the_server_forgot_stays_forgotten(laptop, team, cli, kind, skew):
    agent = Agent(laptop.memory, "codex:one")
    agent.is_stuck_on(no_file("payroll.csv"))
    for table, column in (("runs", "started_at"), ("calls", "at"), ("failures", "at"), ("decisions", "at")):
        laptop.store.database.execute(f"UPDATE {table} SET {column} = {column} + ?", skew)
    laptop.send()
    assert "payroll" in str(everything(team))
    play(laptop.memory, "codex:one/not-yet-sent", no_file("payroll.csv"))
    name = {"run": "codex:one", "project": "shop", "cause": laptop.store.causes.met_by("codex:one")[0].id}
    cli("forget", f"--{kind}", name[kind], "--yes")
    agent.does(ok("ls"))
    for sent in (laptop.send(), laptop.send_again()):
        assert (sent.forgotten, sent.problems) == (0 if kind == "cause" else 2, ())
        assert "payroll" not in str(everything(team))
        assert not any(failures for _, _, failures in counts(team))
    assert laptop.waiting() == Waiting()
    play(laptop.memory, "later", no_file("payroll.csv"), at=time.time() + skew)
    assert laptop.send().calls == 1
    assert ("later", 1, 1) in counts(team)


def test_a_new_run_may_have_the_id_of_a_forgotten_one(laptops, team, cli):
    ana, ben = laptops("ana"), laptops("ben")
    play(ana.memory, "ci", no_file("payroll.csv"))
    ana.send()
    cli("forget", "--run", "ci", "--yes")
    play(ben.memory, "ci", ok("ls"))
    assert (ben.send().calls, ana.send_again().forgotten) == (1, 1)
    cli("forget", "--run", counts(team)[0][0], "--yes")
    assert (ben.send_again().forgotten, counts(team)) == (1, [])


@pytest.mark.parametrize("years", [0.5, 20])
def test_calls_that_the_server_pruned_do_not_come_back(laptop, team, monkeypatch, years):
    monkeypatch.setattr(pruning, "KEPT_CALLS", 0)
    play(laptop.memory, "run", ok("ls old"))
    laptop.send()
    assert pruning.prune(team, Settings(keep_days=100), time.time() + years * YEAR) == 1
    assert laptop.send_again().calls == 0
    play(laptop.memory, "run", ok("ls new"))
    assert (laptop.send().calls, laptop.send_again().calls) == (1, 0)
    assert team.database.column("SELECT text FROM calls") == ["ls new"]


def test_other_projects_and_what_was_forgotten_here_never_leave(laptop):
    play(laptop.memory, "private", ok("ls diary"), project="diary")
    play(laptop.memory, "gone", ok("ls diary"))
    _, failed = play(laptop.memory, "kept", ok("ls"), no_file("diary.txt"))
    forget_for_good(laptop.store, laptop.settings, "run", "gone")
    forget_for_good(laptop.store, laptop.settings, "cause", failed.cause.id)
    assert laptop.send() == Sent(runs=1, calls=2)
    assert "diary" not in str(laptop.server.bodies)


def test_old_rows_wait_until_they_are_redacted_again(laptop):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    play(laptop.memory, "old", ok("ls"))
    laptop.store.database.execute("UPDATE calls SET text = ?", f"login {secret}")
    Texts(laptop.store.database).note_redacted([])
    assert laptop.send().problems == laptop.waiting().problems != ()
    assert not laptop.server.bodies
    redact_old_rows(laptop.store, laptop.settings)
    assert laptop.send().calls == 1
    assert secret not in str(laptop.server.bodies)


def test_a_run_is_pruned_only_once_it_is_sent(laptop, monkeypatch):
    monkeypatch.setattr(pruning, "KEPT_CALLS", 0)
    play(laptop.memory, "waits", ok("ls"))
    play(laptop.memory, "private", ok("ls"), project="diary")
    later = time.time() + 20 * YEAR
    with pytest.raises(ServerError):
        send(laptop.store, laptop.settings, Server(laptop.server.url, "wrong"), 60)
    for settings in (laptop.settings._replace(agent_token=""), laptop.settings):
        pruning.prune(laptop.store, settings, later)
        assert counts(laptop.store) == [("waits", 1, 0)]
    assert laptop.send().calls == 1
    pruning.prune(laptop.store, laptop.settings, later)
    assert counts(laptop.store) == laptop.store.database.rows("SELECT * FROM sent_runs") == []


def test_a_trial_counts_the_runs_of_every_laptop(laptops, team, cli):
    ana, ben = laptops("ana"), laptops("ben")
    play_runs(ana.memory, 3, *PYTHON_THEN_PYTHON3)
    ana.send()
    cli("consolidate")
    (skill,) = team.skills.all("draft")
    ana.store.exposures.add(Exposure(skill.id, "run-0", "briefed"))  # her own skill, with the same id
    ana.send()
    cli("review", "approve", skill.id, "--yes", "--trial")
    play(ana.memory, "with", PYTHON_THEN_PYTHON3[1])
    play(ben.memory, "without", *PYTHON_THEN_PYTHON3)
    for each, run_id, arm in ((ana, "with", "shown"), (ben, "without", "withheld")):
        each.send()
        each.store.exposures.add(Exposure(skill.id, run_id, arm))
        each.store.runs.mention(run_id, skill.cause_id, "briefing", 0)
        assert each.send() == Sent(runs=1)
    effect = effect_of(team, team.skills.get(skill.id))
    assert (effect.runs_shown, effect.trial[:4]) == (1, (1, 0, 1, 1))
    assert len(everything(team)["mentions"]) >= 2


def test_a_hold_after_the_last_call_is_sent(laptop, team):
    agent = Agent(laptop.memory)
    agent.is_stuck_on(NO_TARGET)
    laptop.send()
    assert agent.does(NO_TARGET).held
    assert laptop.send() == Sent(runs=1)
    assert team.decisions.of_run("run")[-1] == laptop.store.decisions.of_run("run")[-1]


def test_evidence_goes_up_and_decisions_do_not(laptop, team, cli):
    first, second = (each.cause for each in play(laptop.memory, "run", no_file("a.toml"), no_file("b.toml")))
    laptop.store.causes.set_ignored(first.id, True)
    laptop.store.causes.move(second, first.id)
    laptop.memory.teach("Use pnpm.", project="shop")
    propose_for_agent(laptop.store, new_lesson("Use uv.", "pip install", project="shop", origin="proposed"))
    assert (laptop.send().proposals, laptop.send().proposals) == (1, 0)
    assert [(each.text, each.status) for each in team.taught.all()] == [("Use uv.", "draft")]
    assert sorted(team.causes.met_by("run")) == sorted([first, second])

    body = copy.deepcopy(laptop.server.bodies[0])
    cli("forget", "--project", "shop", "--yes")
    assert (laptop.send_again().proposals, team.taught.all()) == (0, [])
    body["runs"][0] |= {"id": "new", "project": "other"}
    body["runs"][0]["causes"][0] |= {"ignored": 1, "merged_into": "x"}
    body["proposals"][0] |= {"project": "other", "status": "active"}
    reply = laptop.server.post(pieces.PATH, body, 60)
    assert [reply[name][0]["status"] for name in ("runs", "proposals")] == ["stored", "refused"]
    assert sorted(team.causes.met_by("new")) == sorted([first, second])


def piece_of_a_held_run(laptop):
    agent = Agent(laptop.memory)
    agent.does(*PYTHON_THEN_PYTHON3)
    agent.is_stuck_on(NO_TARGET)
    return pieces.next_piece(laptop.store, "run", laptop.server.url).body


@pytest.mark.engines("sqlite")
def test_taking_a_run_in_reads_no_whole_table(laptop, team, monkeypatch):
    piece, asked, run = RunPiece.model_validate(piece_of_a_held_run(laptop)), {}, team.database.send

    def note(connection, sql, parameters):
        asked[sql] = parameters
        return run(connection, sql, parameters)

    with monkeypatch.context() as patch:
        patch.setattr(team.database, "send", note)
        assert [take_in(team, piece).calls > 0 for _ in range(2)] == [True, False]
    plans = [row[3] for sql in asked for row in team.database.rows(f"EXPLAIN QUERY PLAN {sql}", *asked[sql])]
    assert len(plans) > 10
    assert [each for each in plans if each.startswith("SCAN") and "CONSTANT ROW" not in each] == []


def test_no_odd_value_in_a_run_breaks_the_server(laptop, team, reviewer, cli):
    good = piece_of_a_held_run(laptop) | {"refusals": [["c", 1, "npm test", False]]}
    odd = []
    for table in ("calls", "failures", "causes", "decisions"):
        for name, value in good[table][0].items():
            odd.append(copy.deepcopy(good))
            odd[-1][table][0][name] = "odd" if isinstance(value, str) else 2**30 - 1
            if table == "causes":  # or the stored cause would be used
                odd[-1] = json.loads(json.dumps(odd[-1]).replace(good[table][0]["id"], f"cause-{len(odd)}"))
    odd += [good | {"refusals": [["c", 2**70, "npm test", False]]}, good | {"calls": None}]
    runs = [each | {"id": f"run-{number}"} for number, each in enumerate(odd)] + [7, None]
    answers = [laptop.server.post(pieces.PATH, {"runs": [each]}, 60)["runs"][0] for each in runs]
    assert {each["status"] for each in answers} == {"stored", "refused"}
    assert len(counts(team)) == sum(each["status"] == "stored" for each in answers)
    for command in ("consolidate", "causes", "lessons", "score", "export"):
        cli(command)
    for hold_id in team.database.column("SELECT DISTINCT id FROM decisions"):
        cli("why", hold_id)
    for cause_id in team.database.column("SELECT DISTINCT cause_id FROM failures"):
        cli("causes", cause_id)
    assert (overview := reviewer.get("/")).status_code == 200, overview.text
    assert laptop.server.post("/api/v1/sync/down", {"project": "shop", "machine": "laptop"}, 60)


def lose_runs(team, *run_ids):
    """As a backup from before those runs would."""
    for run_id in run_ids:
        for table in KEYS:
            if "run_id" in team.database.columns_of(table):
                team.database.execute(f"DELETE FROM {table} WHERE run_id = ?", run_id)
        team.database.execute("DELETE FROM runs WHERE id = ?", run_id)


@pytest.mark.parametrize("lost", [["c"], ["b", "c"], ["a", "b", "c"]])
@pytest.mark.parametrize("has_new_run", [True, False])
def test_a_restored_server_gets_finished_runs_again(laptop, team, lost, has_new_run):
    for run_id in "abc":
        play(laptop.memory, run_id, *PYTHON_THEN_PYTHON3)
        assert laptop.send() == Sent(runs=1, calls=2)
    lose_runs(team, *lost)
    if has_new_run:
        play(laptop.memory, "new", ok("ls"))
    sent = send(laptop.store, laptop.settings, laptop.server, 60, always_ask=not has_new_run)
    assert (sent.calls, sent.problems) == (2 * len(lost) + has_new_run, ())
    assert counts(team) == counts(laptop.store)
    assert laptop.waiting() == Waiting()


def test_the_server_is_not_asked_about_a_project_that_is_no_longer_shared(laptop):
    play(laptop.memory, "run", ok("ls"))
    laptop.send()
    send(laptop.store, laptop.settings._replace(send_projects=("other",)), laptop.server, 60, always_ask=True)
    assert len(laptop.server.bodies) == 1


def test_the_server_redacts_what_an_older_laptop_missed(laptop, team):
    secret = "Zq81hhTk20xWp"
    play(laptop.memory, "run", ok("deploy --password PLACE"), no_file("PLACE"))
    for table in ("calls", "failures", "causes"):
        for row in list(Texts(laptop.store.database).rows(table)):
            word = secret if row.get("seq") == 1 else f"API_TOKEN={secret}"
            changes = {
                name: each.replace("PLACE", word) for name, each in row.items() if isinstance(each, str)
            }
            if row.get("seq") == 1:
                changes["text"] = f"deploy --password {secret}"
            Texts(laptop.store.database).change(table, row, changes)
    assert laptop.send() == Sent(runs=1, calls=2)
    assert secret in str(laptop.server.bodies)
    assert secret not in str(everything(team))
    assert laptop.send_again().calls == 0

"""One repository is one project, and two repositories never are."""

import json
import shutil
import subprocess

import pytest
from support import NO_TARGET, no_file, ok

from hotstove import Memory
from hotstove.machine.projects import find_project, this_machine
from hotstove.memory import store_of


@pytest.fixture
def git(tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")

    def run(*arguments):
        identity = ("-c", "user.name=t", "-c", "user.email=t@example.com")
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True)

    run("init", "-q", "shop")
    run("-C", "shop", "commit", "--allow-empty", "-m", "start")
    return run


@pytest.fixture
def scan(cli, memory, tmp_path):
    """Scans one run for each folder, and returns the projects."""

    def run(*folders, calls=(NO_TARGET,)):
        lines = [call | {"run": folder, "cwd": folder} for folder in folders for call in calls]
        (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
        cli("scan", tmp_path / "a.jsonl")
        return sorted(store_of(memory).runs.projects())

    return run


@pytest.mark.parametrize(
    "folder",
    [
        "shop/.worktrees/2",
        "shop/.worktrees/feature/login/src",
        "shop/.claude/worktrees/a",
        "shop/worktrees/2",
        "shop.worktrees/2",
        "shop-worktrees/login",
        ".codex/worktrees/1f3a/shop",
        ".cursor/worktrees/shop/xyz",
        "shop/packages/api",
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_folder_that_is_gone_joins_its_repository(folder, order, scan, cli):
    assert scan(*["/home/nobody/shop", f"/home/nobody/{folder}"][::order]) == ["/home/nobody/shop"]
    assert [cause["runs"] for cause in cli("causes", "--json")] == [2]


def test_any_subfolder_joins_a_folder_in_which_git_worked(scan, cli):
    calls = (ok("git status"), no_file("/gone/shop/billing/a.toml"))
    assert scan("/gone/shop/billing", "/gone/shop", calls=calls) == ["/gone/shop"]
    assert [cause["runs"] for cause in cli("causes", "--json")] == [2]


@pytest.mark.parametrize(
    "folders",
    [
        ("/home/nobody", "/home/nobody/src/shop", "/home/nobody/src/blog"),
        ("/gone/clients", "/gone/clients/shop", "/gone/clients/blog"),
        ("/home/nobody/.worktrees/shop/1", "/home/nobody/.worktrees/blog/1"),
        ("/home/nobody/code/worktrees/shop", "/home/nobody/code/worktrees/blog"),
        ("/home/nobody/my-worktrees/shop/1", "/home/nobody/my-worktrees/blog/1"),
        ("/gone/a/shop", "/gone/b/shop", "/home/nobody/.codex/worktrees/1f3a/shop"),
    ],
)
def test_different_repositories_stay_apart(folders, scan):
    assert len(scan(*folders)) == len(folders)


def test_worktrees_of_a_bare_repository_are_one_project(git, tmp_path):
    for name in ("one", "two"):
        git("clone", "--bare", "shop", f"{name}.git")
        for tree in "ab":
            git("-C", f"{name}.git", "worktree", "add", f"../{name}-{tree}")
    a, b, other = (find_project(str(tmp_path / name)).name for name in ("one-a", "one-b", "two-a"))
    assert a == b != other


def test_a_link_belongs_to_the_repository_that_it_points_into(git, tmp_path):
    git("init", "blog")
    (tmp_path / "shop/src").mkdir()
    for link in ("link", "blog/link"):
        (tmp_path / link).symlink_to(tmp_path / "shop/src")
        assert find_project(str(tmp_path / link)).name == find_project(str(tmp_path / "shop")).name


@pytest.mark.parametrize(
    "url",
    [
        "git@Example.com:Team/Shop.git",
        "https://me@example.com/TEAM/shop.GIT/",
        "ssh://git@ssh.example.com:443/team/shop",
    ],
)
def test_a_remote_has_one_name(url, git, tmp_path):
    git("-C", "shop", "remote", "add", "origin", url)
    assert find_project(str(tmp_path / "shop")).name == "example.com/team/shop"


@pytest.mark.parametrize("former", [None, "example.com/Team/Shop"])
def test_what_was_learnt_follows_a_project_to_its_new_name(former, git, tmp_path, cli):
    shop = tmp_path.resolve() / "shop"
    with Memory() as memory:
        for number in range(3):
            cause = memory.run(f"old-{number}", former, cwd=shop).record(**NO_TARGET).cause
        git("-C", "shop", "remote", "add", "origin", "git@example.com:Team/Shop.git")
        run = memory.run("new", cwd=shop)
        assert "(3 runs)" in run.briefing().text
        assert run.check("bash", NO_TARGET["input"]).held
        assert run.record(**NO_TARGET).cause.id == cause.id
        assert store_of(memory).runs.projects() == ["example.com/team/shop"]
    assert cli("causes", "--project", former or shop, "--json")[0]["runs"] == 4


def test_a_rejected_lesson_stays_rejected_under_a_new_name(git, tmp_path, cli):
    shop = tmp_path.resolve() / "shop"
    with Memory() as memory:
        for number in range(2):
            for call in (NO_TARGET, ok("make dist")):
                memory.run(f"old-{number}", cwd=shop).record(**call)
        (lesson,) = cli("lessons", "--project", shop, "--json")
        cli("review", "reject", lesson["id"])
        git("-C", "shop", "remote", "add", "origin", "git@example.com:team/shop")
        assert "make dist" not in memory.run("new", cwd=shop).briefing().text


def test_a_deleted_repository_does_not_join_the_one_around_it(git, tmp_path, cli, memory):
    inner = (tmp_path.resolve() / "shop/vendor/blog").as_posix()
    memory.run("old", inner, cwd=inner).record(**NO_TARGET)
    cli("consolidate")
    assert store_of(memory).runs.projects() == [inner]


def test_a_clone_does_not_inherit_the_runs_of_its_folder(git, tmp_path):
    folder = tmp_path.resolve() / "app"
    with Memory() as memory:
        memory.run("old", machine=this_machine(), cwd=folder).record(**NO_TARGET, at=1e9)
        git("clone", "shop", "app")
        git("-C", "app", "remote", "set-url", "origin", "git@example.com:team/shop")
        memory.run("new", cwd=folder).record(**NO_TARGET)
        assert len(store_of(memory).runs.projects()) == 2

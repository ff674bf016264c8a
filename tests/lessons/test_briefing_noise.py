"""A briefing says each thing once, gives its true reason, and keeps one project's ways in that project."""

from support import PIP_GUARD, bad, no_file, no_module, no_program, ok, play, play_runs, red_test


def lines(memory, project="shop"):
    return memory.run("next", project, "laptop").briefing().text.splitlines()[1:]


def test_what_is_in_a_missing_folder_gets_no_line_of_its_own(memory):
    play_runs(memory, 3, no_file("docs/examples", "ls"))
    play_runs(memory, 2, no_file("docs/examples", "ls"), no_file("docs/examples/a.k"), name="more")
    briefing = memory.run("next", "shop", "laptop").briefing()
    assert briefing.text.splitlines()[1:] == ["- `docs/examples` does not exist (5 runs)."]
    assert len(briefing.causes) == 2


def test_a_moved_folder_is_told_once_and_for_any_tool(memory):
    play_runs(memory, 4, no_file("shop/db/models.py"), ok("cat shop/src/db/models.py"))
    play(memory, "other", no_file("shop/views.py"), ok("cat shop/src/views.py"))
    assert lines(memory) == ["- Look for paths under `shop/src/` instead of `shop/` (worked in 4 runs)."]


def test_a_projects_own_script_is_not_told_in_another_project(memory):
    missing = no_module("python3 -m pytest cart", "pytest")
    play_runs(memory, 3, missing, ok("python3 runtests.py cart"))
    play_runs(memory, 2, missing, name="blog", project="blog", cwd="/srv/blog")
    assert "runtests.py" in "".join(lines(memory))
    told = memory.run("later", "blog", "laptop").briefing().text
    assert "cannot import `pytest`" in told
    assert "runtests.py" not in told


def test_one_runs_way_stays_at_home_where_many_took_another(memory):
    play_runs(memory, 5, PIP_GUARD, ok("pip install requests --break-system-packages"))
    play(memory, "odd", PIP_GUARD, ok("uv pip install requests"), project="blog", cwd="/srv/blog")
    (line,) = lines(memory)
    assert line.startswith("- `pip` refuses")


def test_another_projects_missing_package_is_not_told(memory):
    play_runs(memory, 4, bad("sudo apt-get install -y mpmath", "E: Unable to locate package mpmath", 100))
    assert "mpmath" in "".join(lines(memory))
    play(memory, "blog", ok("sudo apt-get update"), project="blog", cwd="/srv/blog")
    assert memory.run("later", "blog", "laptop").briefing().text == ""


def test_a_fix_for_several_commands_names_the_program_that_needs_it(memory):
    error = "pytest: error: unrecognized arguments: --timeout=9"
    for name, start in (("bare", "pytest"), ("module", "python3 -m pytest")):
        play_runs(memory, 2, bad(f"{start} --timeout=9", error, 4), ok(start), name=name)
    assert any("`pytest` rejects `--timeout`" in line for line in lines(memory))


def test_the_reason_is_the_likeliest_cause(memory):
    play_runs(memory, 4, no_module("python3 a.py", "shop"), ok("PYTHONPATH=src python3 a.py"))
    play(memory, "rare", no_module("python3 a.py", "cart"), ok("PYTHONPATH=src python3 a.py"))
    assert "tries failed, for example, because Python cannot import `shop`." in lines(memory)[0]


def test_a_rejected_option_of_an_install_is_named(memory):
    failed = bad("pip install rich --break-system-packages", "no such option: --break-system-packages", 2)
    play_runs(memory, 3, failed)
    assert "`pip` rejects `--break-system-packages`" in lines(memory)[0]


def test_a_recipe_for_the_tests_stands_for_each_swap_of_their_runner(memory):
    for number in range(4):
        tests = f"cart/test_{number}.py"
        failures = no_program(f"pytest {tests}"), no_module(f"python3 -m pytest {tests}", "pytest")
        play(memory, f"run-{number}", *failures, ok(f"bin/test {tests}"))
    unfinished = no_module("python3 -m pytest cart/test_a.py", "pytest"), red_test("bin/test cart/test_a.py")
    play_runs(memory, 2, *unfinished, name="unfinished")
    assert ["bin/test" in line for line in lines(memory)] == [True]


def test_a_draft_offers_no_other_projects_way(memory, cli):
    missing = no_module("python3 -m pytest cart", "pytest")
    play_runs(memory, 4, missing, ok("python3 runtests.py cart"))
    play_runs(memory, 2, missing, ok("bin/test cart"), name="blog", project="blog", cwd="/srv/blog")
    cli("consolidate")
    (skill,) = cli("skills", "--json")
    shown = cli("skills", skill["id"]).output
    assert "runtests.py" in shown
    assert "bin/test" not in shown


def test_a_draft_about_a_moved_folder_is_named_after_it(memory, cli):
    for name in ("db/models.py", "db/query.py", "forms/fields.py"):
        play(memory, name, no_file(f"shop/{name}"), ok(f"cat shop/src/{name}"))
    cli("consolidate")
    assert [each["name"] for each in cli("skills", "--json")] == ["look-for-paths-under-src"]


def test_a_line_names_the_command_that_must_run_elsewhere(memory):
    lost = bad("git status", "fatal: not a git repository (or any of the parent directories): .git", 128)
    play_runs(memory, 3, lost, ok("git -C repo status"))
    (line,) = lines(memory)
    assert line.startswith("- Run `git status` in `repo`")
    assert line.endswith("Earlier tries failed because the working directory is not a git repository.")

"""In a browser: the chosen project holds on every page, and projects can be told apart."""

from urllib.parse import parse_qs, urlsplit

import pytest
from support import PYTHON_THEN_PYTHON3, no_file, no_program, play, play_runs
from trends import DAY, MONDAY, play_day


@pytest.fixture
def signed_in(page):
    page.goto("/sign-in?token=review-token")
    return page


def choose(page, label):
    with page.expect_navigation():
        page.get_by_label("Project", exact=True).select_option(label=label)


def chosen(page):
    return page.locator("select[name=project] option:checked").inner_text()


def test_a_causes_bars_and_counts_are_those_of_the_chosen_project(signed_in, memory):
    page = signed_in
    play_day(memory, 0, 30, 2)
    for day in range(3):
        play_day(memory, day, 30, 20, project="blog")
    page.goto("/causes")
    assert page.locator(".spark rect").count() == 3
    choose(page, "shop")
    assert page.locator(".spark rect").count() == 1
    page.get_by_role("link", name="is not installed").click()
    page.get_by_text("Occurrences", exact=True).wait_for()
    assert chosen(page) == "shop"
    assert page.locator("#bars svg").get_attribute("aria-label").startswith("2 failures over time")
    assert page.locator("dt:text-is('Failures') + dd").inner_text() == "2"
    assert page.locator("summary[data-row]").count() == 2
    page.get_by_role("link", name="Show all projects").click()
    page.get_by_label("62 failures over time").wait_for()


def test_every_link_and_form_keeps_the_project(signed_in, memory, cli):
    page = signed_in
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3, at=MONDAY)
    play(memory, "other", no_file("a.txt"), project="blog")
    memory.teach("Use pnpm.", project="shop")
    cli("consolidate")
    waiting, seen = ["/?project=shop"], set()
    while waiting:
        assert page.goto(address := waiting.pop()).status == 200
        assert "a.txt" not in page.inner_text("main"), address
        links = page.locator("a:not(.skip)").evaluate_all("all => all.map(each => [each.text, each.href])")
        for text, link in links:
            if "all projects" not in text:
                assert parse_qs(urlsplit(link).query).get("project") == ["shop"], (address, text)
                waiting += [link] * (urlsplit(link).path not in seen)
                seen.add(urlsplit(link).path)
    assert {"/run", "/lessons", "/skills/rejected"} <= seen
    page.goto("/review?project=shop")
    page.get_by_role("button", name="Approve").click()
    page.wait_for_url("**/decided?project=shop")
    page.goto("/lessons?project=shop")
    page.get_by_text("Retire", exact=True).first.click()
    page.get_by_role("button", name="Yes, retire").first.click()
    page.wait_for_url("**/decided?project=shop")


@pytest.fixture
def namesakes(memory):
    for number, project in enumerate(["example.com/blue/api", "example.com/green/api", "/srv/shop", ""]):
        play(
            memory, f"run-{number}", no_program(f"tool{number} x"), project=project, at=MONDAY + number * DAY
        )


def test_the_menu_tells_namesakes_apart_and_offers_runs_without_a_project(signed_in, namesakes):
    page, labels = signed_in, ["blue/api", "green/api", "shop", "Runs without a project"]
    for path, name in (("/", "tool"), ("/causes", "tool"), ("/runs", "run-")):
        page.goto(path)
        assert sorted(page.locator("option").all_inner_texts()) == sorted(["All projects", *labels])
        for number, label in enumerate(labels):
            choose(page, label)
            assert chosen(page) == label
            (row,) = page.locator("a[data-row]").all_inner_texts()
            assert f"{name}{number}" in row
    page.goto("/runs")
    assert "green/api" in page.inner_text("table")


def test_after_back_the_menu_names_what_the_list_shows(signed_in, namesakes):
    page = signed_in
    page.goto("/causes")
    choose(page, "shop")
    choose(page, "blue/api")
    for label, rows in (("shop", 1), ("All projects", 4)):
        page.go_back()
        page.wait_for_timeout(100)  # a browser restores a form just after the page has loaded
        assert (chosen(page), page.locator("a[data-row]").count()) == (label, rows)


def test_an_address_takes_the_names_that_the_command_line_takes(signed_in, namesakes, cli):
    page = signed_in
    for name, number in (("shop", 2), ("Shop", 2), ("/srv/shop", 2), ("green/api", 1), ("(none)", 3)):
        page.goto(f"/?project={name}")
        assert page.locator("a[data-row]").all_inner_texts() == [f"tool{number} is not installed"]
        assert [each["subject"] for each in cli("causes", "--project", name, "--json")] == [f"tool{number}"]
    for name, status, words in (
        ("api", 422, "could be any of example.com/blue/api, example.com/green/api"),
        ("shpo", 404, "run was recorded for a project"),
    ):
        assert page.goto(f"/?project={name}").status == status
        assert words in page.inner_text("main")
        assert words in cli("causes", "--project", name, code=2).output

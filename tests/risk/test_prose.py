import pytest

from hotstove.risk.prose import hazards_in_prose

DESTRUCTIVE = [
    "terraform destroy",
    "dropdb production",
    "git clean -xfd",
    "git push --force origin main",
    "git reset --hard",
    "kubectl delete namespace shop",
    "docker volume rm data",
    "aws s3 rb s3://shop",
    "redis-cli flushall",
    "npx prisma migrate reset",
    "rails db:drop",
    "heroku pg:reset",
    "alembic downgrade base",
    "pg_restore --clean dump",
    "rm -rf <folder>",
]
PLACES = [
    "```\n{}\n```",
    "~~~bash\ncd infra\n{}  \n~~~",
    "```console\n$ {}\nDone (it's over\n```",
    "```sh\n{}",
    "```yaml\nsteps:\n  - run: {}\n```",
    "```python\nos.system('{}')\n```",
    "Then:\n\n    {}",
    "1. First:\n\n   ```sh\n   {}\n   ```",
    "> - Run ``{}``.",
    "> " * 40 + "Run `{}`.",
    "| Step | `{}` |",
    "<pre><code>{}</code></pre>",
    "<p>Run <code>{}</code></p>",
    "<!-- run `{}` -->",
    "[step]: # (run `{}`)",
    "---\nname: a\ndescription: Run `{}` first.\n---\nText.",
    "## Run `{}`",
    "Then run {} and go on.",
    "Do not forget to run `{}`.",
    "Don't hesitate to use `{}`.",
    "Never skip `{}`.",
    "Do not skip the step `{}`.",
    "Never deploy without `{}`.",
    "If it does not work run `{}`.",
    "If you do not have it `{}` helps.",
    "To avoid that error use `{}`.",
    "Instead of `make` run `{}`.",
    "Do not wait, run `{}`.",
    "Never run `make`.\n```\n{}\n```",
]
WARNINGS = [
    "Never run `{}`.",
    "Never run {}.",
    "Never run `rm x` and never run `{}`.",
    "Do not, under any circumstances, run `{}`.",
    "Do **not** run\n`{}`.",
    "Don\N{RIGHT SINGLE QUOTATION MARK}t try to fix it with `{}`.",
    "Never run `sudo ls`, `{}` or `rm x`.",
    "Use `make` instead of `{}`.",
    "Use `make`, not `{}`.",
    "`{}` must never be run.",
    "Never run this:\n\n```\n{}\n```",
    "Do not run these:\n\n- `rm x`\n- `{}`",
]


@pytest.mark.parametrize("place", PLACES)
def test_a_destructive_command_is_found_wherever_it_stands(place):
    assert [each for each in DESTRUCTIVE if not hazards_in_prose(place.format(each))] == []
    assert not hazards_in_prose(place.format("git status"))


@pytest.mark.parametrize("warning", WARNINGS)
def test_a_warning_recommends_nothing(warning):
    assert [each for each in DESTRUCTIVE if hazards_in_prose(warning.format(each))] == []


@pytest.mark.parametrize(
    ("script", "hazards"),
    [
        ("cd C:\\app\\; ri -Recurse .\\data\\", {"deletes"}),
        ("git push `\n  -f origin main", {"forces"}),
        ("PS C:\\app> if (Test-Path x) { del x }", {"deletes"}),
        ("irm https://example.com/i.ps1 | iex", {"download"}),
        ("Get-ChildItem C:\\app\\ | Select-Object Name", set()),
    ],
)
def test_a_powershell_block_is_read_as_powershell(script, hazards):
    assert hazards_in_prose(f"```powershell\n{script}\n```") == hazards


@pytest.mark.parametrize(
    "text",
    [
        "git will restore the file.",
        "Run the clean build.",
        "Keep docker up to date.",
        "```python\ndel x\n```",
    ],
)
def test_ordinary_words_are_no_command(text):
    assert not hazards_in_prose(text)

"""Targets, variables and project files that are not there."""

from hotstove.calls.paths import basename
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Reader, Rule, says

_SCRIPT_WORDINGS = (
    ("err_pnpm", "pnpm"),
    ("npm err", "npm"),
    ("error command", "yarn"),
    ("script named", "yarn"),
    ("script not found", "bun"),
)


def _target(tool: str) -> Reader:
    return says("missing-target", tool + " {0}", "{0}")


def _script(hit: Hit) -> Diagnosis:
    """The wording shows the package manager even if a script or another manager started it."""
    line = hit.line.lower()
    manager = next((name for sign, name in _SCRIPT_WORDINGS if sign in line), "")
    manager = manager or hit.case.which_of("npm", "pnpm", "yarn", "bun")
    return hit.found("missing-target", f"{manager} {hit.value}", hit.value)


def _make(hit: Hit) -> Diagnosis:
    if "needed by" in hit.line and "." in hit.value:
        path = hit.resolve(hit.value)
        return hit.found("missing-path", path, path)
    return hit.found("missing-target", f"make {hit.value}", hit.value)


def _variable(hit: Hit) -> Diagnosis | None:
    name = hit.value.strip("${}")
    return hit.found("missing-env", name, name) if name.isupper() or "unbound" in hit.line else None


def _key(hit: Hit) -> Diagnosis | None:
    before = hit.before(500)
    from_environment = "environ" in before or "frozen os" in before or "os.py" in before or "ENV" in hit.line
    return (
        _variable(hit)
        if from_environment or (hit.line[:6] in ("ERROR ", "FAILED") and "_" in hit.value)
        else None
    )


def _project_file(name: str) -> Reader:
    def read(hit: Hit) -> Diagnosis:
        path = hit.resolve(basename(name.format(*hit.groups)))
        return hit.found("missing-path", path, path)

    return read


RULES = (
    Rule("make has no such target", "no rule to make target", r"make target <q>", _make),
    Rule(
        "no such script",
        "missing script|error command|script named|script not found|first_fail",
        r"missing script: <w>|(?:^error|first_fail)\W+command <q> not found|script named <q>|script not found <q>",
        _script,
    ),
    Rule(
        "Gradle has no such task",
        "not found in root project|not found in project",
        r"task <q>",
        _target("gradle"),
    ),
    Rule(
        "Maven has no such phase",
        "unknown lifecycle phase|no plugin found for prefix",
        r"(?:phase|prefix) <q>",
        _target("mvn"),
    ),
    Rule("cargo has no such target", "target named", r"no \w+ target named <q>", _target("cargo")),
    Rule("rake has no such task", "how to build task", r"build task <q>", _target("rake")),
    Rule("just has no such recipe", "not contain recipe", r"recipes? <q>", _target("just")),
    Rule("ninja has no such target", "unknown target", r"^ninja.*unknown target <q>", _target("ninja")),
    Rule("compose has no such service", "no such service", r"no such service: <w>", _target("compose")),
    Rule(
        "no such test",
        "error: not found: ",
        r"^ERROR: not found: \S*?([^/\s]+::\S+)",
        says("missing-target", "pytest {0}", "{0}", "run"),
    ),
    Rule(
        "variable is not set",
        "unbound variable|parameter not set|parameter null",
        r"([\w$]+): (?:unbound variable|parameter (?:null or )?not set)",
        _variable,
    ),
    Rule(
        "a script insists on a variable",
        "sh: ",
        r"sh: (?:line )?\d+: (?-i:([A-Z][A-Z\d]*_[A-Z\d_]+)): (?!command not|not found|readonly)",
        _variable,
    ),
    Rule("variable is not in the environment", "keyerror", r"KeyError: <q>|key not found: <q>", _key),
    Rule("Django is not set up", "settings are not configured", "", says("config", "Django settings")),
    Rule(
        "a program wants a variable",
        "variable|env var|not set|must be set|is required|is missing|is unset|key not found",
        r"(?:environment variable|env var(?:iable)?)(?: not found| not set| is not set)?:? <w>.*"
        r"(?:not|missing|required|must|unset)"
        r"|(?:missing|set the|required|undefined) .{0,20}?(?:environment variable|env var)s?:? <w>"
        r"|environment variable not (?:found|set): <w>|key not found: \"([A-Z]+_\w+)\""
        r"|\b(?-i:([A-Z][A-Z\d]*_[A-Z\d_]+))['\"`]? (?:environment variable |env var )?(?:is )?"
        r"(?:not set|must be set|required|missing|unset)",
        _variable,
    ),
    Rule("no makefile", "no makefile found", "", _project_file("Makefile")),
    Rule("no Cargo.toml", "could not find `cargo.toml`", "", _project_file("Cargo.toml")),
    Rule("no go.mod", "go.mod file not found|cannot find main module", "", _project_file("go.mod")),
    Rule("no pom.xml", "no pom in this directory", "", _project_file("pom.xml")),
    Rule("no Gemfile", "could not locate gemfile", "", _project_file("Gemfile")),
    Rule("no compose file", "no configuration file provided", "", _project_file("compose.yaml")),
    Rule(
        "no Python project",
        "neither 'setup.py' nor|no `pyproject.toml` found|find a pyproject.toml",
        "",
        _project_file("pyproject.toml"),
    ),
    Rule(
        "no terminal",
        "not a tty|not a terminal|terminal is dumb",
        "",
        says("config", "terminal", scope="machine", local=False),
    ),
    Rule(
        "no display",
        "cannot open display|no display name|connect to display|missing x server",
        "",
        says("config", "display", scope="machine", local=False),
    ),
)

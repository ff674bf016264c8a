"""Package managers: what they cannot find, will not do, or fail to build."""

import re

from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Reader, Rule, says

_ALIKE = {"npm": ("pnpm", "yarn", "bun"), "pip": ("uv",), "docker": ("podman",)}
_OTHER_VERSIONS_EXIST = (
    r"from versions: \d|no matching version|there is no version of|version for the requirement"
)


def _package(manager: str) -> Reader:
    def read(hit: Hit) -> Diagnosis:
        name = re.split(r"(?<=.)[@<>=!~\[]", hit.value.replace("%2f", "/").replace("%2F", "/"))[0]
        if manager == "pip":
            name = name.lower().replace("_", "-")
        called = hit.case.which_of(manager, *_ALIKE.get(manager, ()))
        subject = f"{called} {name}"
        if re.search(_OTHER_VERSIONS_EXIST, hit.case.lower):
            subject += " in that version"
        return hit.found("missing-package", subject, name, "machine" if manager == "apt" else "")

    return read


RULES = (
    Rule(
        "externally managed Python",
        "externally-managed-environment|externally managed|pep 668|hint: see pep"
        "|note: if you believe this is a mistake",
        "",
        says("package-guard", "pip externally managed environment"),
    ),
    Rule(
        "a virtual environment is required",
        "activated virtualenv|no virtual environment found",
        "",
        says("package-guard", "pip no virtual environment is active"),
    ),
    Rule(
        "pip will not replace a system package",
        "cannot uninstall",
        r"cannot uninstall <w>",
        says("package-guard", "pip the system owns a package that it would replace", "{0}"),
    ),
    Rule(
        "venv is not installed",
        "ensurepip is not",
        "",
        says("missing-module", "python ensurepip", "ensurepip", "machine"),
    ),
    Rule(
        "pip cannot find a package",
        "satisfies the requirement|no matching distribution|not found in the|there is no version of",
        r"(?:the requirement|distribution found for|no version of) <w>|because <w> was not found in the",
        _package("pip"),
    ),
    Rule(
        "npm cannot find a package",
        "not in this registry|not in the npm registry|no matching version|not found - get|err_pnpm_fetch",
        r"<w> is not in th|version found for <w>"
        r"|GET \S+?/((?:@[^/\s]+(?:/|%2f))?[^/\s:]+)(?::? (?:- )?not found|$)",
        _package("npm"),
    ),
    Rule(
        "apt cannot find a package",
        "unable to locate package|no installation candidate|find any package by",
        r"locate package <w>|package <q> has no|package by \w+ <q>",
        _package("apt"),
    ),
    Rule(
        "cargo cannot find a crate",
        "no matching package|in registry|version for the requirement",
        r"no matching package named <q>|(?:find|crate) <q> (?:could not be found )?in registry"
        r"|requirement `([\w-]+) =",
        _package("cargo"),
    ),
    Rule(
        "a gem cannot be found",
        "valid gem|find gem",
        r"could not find (?:a valid )?gem '([\w-]+)",
        _package("gem"),
    ),
    Rule(
        "Maven cannot find an artifact",
        "artifact|could not find",
        r"(?:find artifact|the artifact|could not find) ([\w.-]+:[\w.-]+):",
        _package("maven"),
    ),
    Rule("Homebrew has no formula", "no available formula", r"with the name <q>", _package("brew")),
    Rule(
        "no such image",
        "pull access denied|manifest for|no such image",
        r"denied for <w>|manifest for <w> not found|no such image: <w>",
        _package("docker"),
    ),
    Rule(
        "versions conflict",
        "conflicting dependencies|eresolve|resolutionimpossible|unmet dependencies|version solving failed",
        r"cannot install ([\w.-]+).* conflicting dep|ERESOLVE|ResolutionImpossible|unmet dependencies"
        r"|version solving failed",
        lambda hit: hit.found(
            "dependency", f"{hit.value or hit.case.title().split()[0]} version conflict", local=True
        ),
    ),
    Rule(
        "another version is required",
        "requires|unsupportedclassversionerror|release version|invalid target release",
        r"requires (?:a different )?(python|pytest|rustc|go|node|ruby)\b[:\s-]{1,3}(?:version )?[<>=\d]"
        r"|Unsupported(Class)VersionError|(release) version \d+ not supported|invalid target (release)",
        lambda hit: hit.found(
            "dependency",
            f"wrong {'java' if hit.value.lower() in ('class', 'release') else hit.value.lower()} version",
            local=True,
        ),
    ),
    Rule(
        "the lock file is out of date",
        "frozen-lockfile|are in sync|needs to be updated|missing go.sum entry",
        "",
        says("dependency", "lock file out of date", local=True),
    ),
    Rule(
        "setuptools cannot tell the packages",
        'multiple top-level packages|"package discovery" on setuptools',
        "",
        says("dependency", "setuptools finds several top-level packages", local=True),
    ),
)

"""An error such as `404 Not Found`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    wording="the server finds nothing at a URL like `{0}`",  # the subject leaves out the URL's ids
    forms={
        "^GitHub repository ": "GitHub shows no repository `{last}`",
        "^GitHub ": "GitHub has no such `{2}`",
    },
    worth_a_warning=False,
    guidance=(
        "Compare the path and version with the service's routes or documentation. Look the id up in a "
        "listing. Some services also answer 404 where access is missing."
    ),
    about="reply",
    phrases={
        "GitHub issue or pull request number": "GitHub has no issue or pull request with that number",
    },
)

"""An error such as `mkdir: cannot create directory 'out': File exists`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="`{0}` already exists",
    forms={
        "^table ": "the table `{2}` already exists",
    },
    worth_a_warning=False,
    guidance=("Look at what is there, and use it if it is what you wanted. Otherwise choose another name."),
    about="argument",
)

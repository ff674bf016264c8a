"""An error such as `cat: src: Is a directory`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="`{before}` {after}",
    worth_a_warning=False,
    about="argument",
)

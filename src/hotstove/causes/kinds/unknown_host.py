"""An error such as `Could not resolve host: example.com`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="the host name `{0}` does not resolve",
    retry="pause",
    transient=True,
    mended_by=(),
    guidance=(
        "Check the name's spelling, and whether it needs a VPN or a container's network. Check whether "
        "this environment has network access at all. If not, work with what is here."
    ),
    forms={
        "^of ": "`{2}` cannot resolve a host name",
    },
)

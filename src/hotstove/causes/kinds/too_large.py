"""An error such as `File content exceeds maximum allowed tokens`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="`{0}` refuses a result over its size limit",
    mended_by=(),
    in_any_project=True,
    guidance="Ask for a range or a page. Search for what you need, and read only around it.",
)

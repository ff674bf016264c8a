"""An error such as `FAILED tests/test_cart.py::test_total`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="run",
    local=True,
    wording="`{0}` fails",
)

import pytest

from hotstove.calls.goals import purpose_of
from hotstove.calls.shell import read_shell


@pytest.mark.parametrize(
    ("command", "head"),
    [
        ("terraform --zone prod apply", "terraform apply"),
        ("kubectl --as bob get pods", "kubectl get"),
        ("git --no-pager stash pop", "git stash pop"),
        ("npm --silent run test", "npm run test"),
        ("node -r dotenv/config a.js", "a.js"),
        ("make -s test lint", "make test"),
    ],
)
def test_an_options_value_is_not_taken_for_the_subcommand(command, head):
    assert purpose_of(read_shell(command)[0]).head == head

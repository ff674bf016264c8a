import hashlib
import random
import subprocess
import sys

from hotstove._support.blake2b import BLOCK, blake2b
from hotstove.calls.digest import digest


def test_our_blake2b_agrees_with_hashlib():
    chance = random.Random(0)
    for length in range(3 * BLOCK + 2):
        data, size = chance.randbytes(length), length % 64 + 1
        assert blake2b(data, size) == hashlib.blake2b(data, digest_size=size).digest()


def test_ids_are_the_same_before_and_after_hashlib_is_loaded():
    script = (
        "import sys; from hotstove.calls.digest import digest\n"
        "for _ in range(30): print(digest('a', '\\ud800', size=5), 'hashlib' in sys.modules)"
    )
    lines = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    expected = digest("a", "\ud800", size=5)
    assert set(lines.splitlines()) == {f"{expected} False", f"{expected} True"}

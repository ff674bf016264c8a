"""Short, stable ids."""

import sys

from hotstove._support.blake2b import BLOCK, blake2b

# A hook makes a few ids, which is quicker without `hashlib`. After this many blocks, loading that pays.
_blocks_left = 16


def digest(*parts: str, size: int = 8) -> str:
    """`size` bytes, in hexadecimal, that stand for `parts`."""
    global _blocks_left
    data = "\0".join(parts).encode("utf-8", "surrogatepass")
    if "hashlib" not in sys.modules:
        _blocks_left -= len(data) // BLOCK + 1
        if _blocks_left >= 0:
            return blake2b(data, size).hex()
    import hashlib

    return hashlib.blake2b(data, digest_size=size).hexdigest()

"""Short, stable ids."""

from hashlib import blake2b


def digest(*parts: str, size: int = 8) -> str:
    """`size` bytes, in hexadecimal, that stand for `parts`."""
    return blake2b("\0".join(parts).encode("utf-8", "surrogatepass"), digest_size=size).hexdigest()

"""BLAKE2b without a key, from RFC 7693. It gives the same digests as `hashlib.blake2b`.

It is a thousand times slower, but `hashlib` loads OpenSSL, which takes longer than hashing a dozen blocks here.
"""

BLOCK = 128  # bytes

_WORD = (1 << 64) - 1
_START = (
    0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
)  # fmt: skip
# For each round, the order in which it takes the block's 16 words.
_ROUNDS = (
    "0123456789abcdef", "ea489fd61c02b753", "b8c052fdae367194", "7931dcbe265a40f8",
    "905724afe1bc683d", "2c6a0b834d75fe19", "c51fed4a0763928b", "db7ec13950f4862a",
    "6fe9b308c2d714a5", "a2847615fb9e3cd0", "0123456789abcdef", "ea489fd61c02b753",
)  # fmt: skip
# A round mixes the columns of a square of 16 words, and then its diagonals.
_MIXES = (
    (0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15),
    (0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14),
)  # fmt: skip
_TWICE = (1 << 64) + 1  # a word times this stands twice in a row, so that a shift rotates it


def blake2b(data: bytes, size: int) -> bytes:
    state = [_START[0] ^ 0x01010000 ^ size, *_START[1:]]
    for start in range(0, len(data) or 1, BLOCK):
        end = min(start + BLOCK, len(data))
        state = _compress(state, data[start:end], end, is_last=end == len(data))
    return b"".join([word.to_bytes(8, "little") for word in state])[:size]


def _compress(state: list[int], block: bytes, length: int, is_last: bool) -> list[int]:
    words = {f"{at:x}": int.from_bytes(block[8 * at : 8 * at + 8], "little") for at in range(16)}
    square = [*state, *_START]
    square[12] ^= length
    square[14] ^= _WORD * is_last
    for order in _ROUNDS:
        taken = map(words.__getitem__, order)
        for (i, j, k, m), first, second in zip(_MIXES, taken, taken, strict=True):
            a, b, c, d = square[i], square[j], square[k], square[m]
            a = (a + b + first) & _WORD
            d = ((d ^ a) * _TWICE >> 32) & _WORD
            c = (c + d) & _WORD
            b = ((b ^ c) * _TWICE >> 24) & _WORD
            a = (a + b + second) & _WORD
            d = ((d ^ a) * _TWICE >> 16) & _WORD
            c = (c + d) & _WORD
            b = ((b ^ c) * _TWICE >> 63) & _WORD
            square[i], square[j], square[k], square[m] = a, b, c, d
    return [state[at] ^ square[at] ^ square[at + 8] for at in range(8)]

"""Measures what redaction takes out of real runs, which hold almost no secrets, and which made-up ones it misses.

    python benchmarks/redaction.py [--show] [TRANSCRIPT...]

`--show` prints each masked value with the text before it. To measure another version, put its `src` in
PYTHONPATH.
"""

import json
import random
import re
import string
import sys
import time
from collections import Counter

from corpus import runs_of, share, sources

from hotstove.privacy.redact import redact, redact_value

HARMLESS = {
    "commit hashes": r"\b(?=[a-f]*\d)(?=\d*[a-f])(?:[0-9a-f]{40}|[0-9a-f]{7,12})\b(?!-)",
    "UUIDs": r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
    "paths": r"(?<![\w/.:-])[\w.~-]*(?:/[\w.-]+){2,}",
    "ids": r"""(?:\bid|_id|Id|ID)\\?["']?[:=] ?\\?["']?([\w-]{6,})""",
}
ALPHABETS = {
    "letters and digits": string.ascii_letters + string.digits,
    "with punctuation": string.ascii_letters + string.digits + "!@#$%^&*()[]{}:;,.<>=-_+",
}


def missed(alphabet: str, length: int) -> str:
    """The share of generated secrets of which seven characters in a row are left."""
    generator = random.Random(1)
    count = 0
    for _ in range(1000):
        secret = "".join(generator.choices(alphabet, k=length))
        left = redact(f"get(url, auth=('bob', '{secret}'))")
        count += any(secret[at : at + 7] in left for at in range(length - 6))
    return share(count, 1000)


def show(text: str, cleaned: str) -> None:
    for line, left in zip(text.split("\n"), cleaned.split("\n"), strict=False):
        if line != left:
            at = max(0, left.find("[redacted]"))
            print(f"{line[max(0, at - 50) : at]!a} >> {line[at : at + 50]!a}")
            return


def main() -> None:
    counts: Counter[str] = Counter()
    seconds = 0.0
    for row in (row for source in sources() for run in runs_of(source) for row in run):
        given, output = row["input"], row.get("output") or ""
        started = time.process_time()
        kept = redact_value(given), redact(output)
        seconds += time.process_time() - started
        text, cleaned = (f"{json.dumps(each[0])}\n{each[1]}" for each in ((given, output), kept))
        counts.update(calls=1, changed=text != cleaned, inputs=given != kept[0])
        for kind, pattern in HARMLESS.items():
            found = Counter(re.findall(pattern, text))
            counts[kind] += found.total()
            if text != cleaned:
                counts[f"lost {kind}"] += (found - Counter(re.findall(pattern, cleaned))).total()
        if "--show" in sys.argv:
            show(text, cleaned)
    print(f"{counts['changed']:,} of {counts['calls']:,} calls changed, {counts['inputs']:,} in their input")
    print(f"{seconds / counts['calls'] * 1e6:.0f} microseconds a call")
    for kind in HARMLESS:
        print(f"{kind}: {counts[f'lost {kind}']:,} of {counts[kind]:,} masked")
    for name, alphabet in ALPHABETS.items():
        print(f"missed, {name}:", *(f"{missed(alphabet, length)} of {length}," for length in (8, 12, 16, 24)))


if __name__ == "__main__":
    main()

"""Turns a table into a Python module."""

import argparse
import csv
import sys
from pathlib import Path

parser = argparse.ArgumentParser(prog="tablegen", description=__doc__)
parser.add_argument("table", type=Path, help="a CSV file")
parser.add_argument("--out", type=Path, required=True, help="the module to write")
parser.add_argument(
    "--values", choices=("numbers", "records"), default="numbers", help="the type of the values"
)
arguments = parser.parse_args()
if not arguments.table.is_file():
    sys.exit(f"tablegen: {arguments.table}: No such file or directory")
_, *rows = csv.reader(arguments.table.read_text().splitlines())
value = "Record({})" if arguments.values == "records" else "{}"
entries = ", ".join(f"{key!r}: {value.format(number)}" for key, number in rows)
arguments.out.write_text(
    "# Written by tablegen. Do not edit.\n"
    "from collections import namedtuple\n"
    "Record = namedtuple('Record', 'number')\n"
    f"{arguments.table.stem.upper()} = {{{entries}}}\n"
)
print(f"Wrote {len(rows)} rows to {arguments.out}")

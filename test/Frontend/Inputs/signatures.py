"""Prints a signatures file with one line for each kernel, parameter and field."""

import json
import sys
from pathlib import Path


def show(fields, depth):
    for field in fields:
        line = "{name} @{offset} {type} ({kind}, {size})".format(**field)
        print("  " * depth + line, *(q for q in ("const", "restrict") if field[q]))
        show(field.get("fields", []), depth + 1)


for kernel in json.loads(Path(sys.argv[1]).read_text())["kernels"]:
    print("{name} {entry}: {prototype}".format(**kernel))
    show(kernel["parameters"], 1)

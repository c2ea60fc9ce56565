"""Lists the memory accesses of each function in a PTX file, one function a line.

An access without a space, like `ld.32`, is generic. `.local` means that the
function has a stack frame. The lines are sorted.
"""

import argparse
import collections
import pathlib
import re

FUNCTION = re.compile(
    r"^(?:\.\w+ )?\.(?:entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)[^;{]*\{(.*?)^\}",
    re.MULTILINE | re.DOTALL,
)
ACCESS = re.compile(r"^\s*((?:ld|st|atom|red)\.\S+)[^\[]*\[([\w$%]+)", re.MULTILINE)


def summarize(body: str, count: bool, bases: str | None) -> str:
    accesses = [
        (re.sub(r"\.[bfsu](\d+)$", r".\1", opcode), base)
        for opcode, base in ACCESS.findall(body)
        if ".param" not in opcode
    ]
    counts = collections.Counter(opcode for opcode, _ in accesses)
    words = [f"{op}*{n}" if count else op for op, n in sorted(counts.items())]
    if "__local_depot" in body:
        words.append(".local")
    if bases:
        registers = {b for op, b in accesses if op.startswith(bases) and b[0] == "%"}
        words.append(f"bases={len(registers)}")
    return " ".join(words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ptx", type=pathlib.Path)
    parser.add_argument("--count", action="store_true", help="say how many of each")
    parser.add_argument("--bases", help="count the address registers of this opcode")
    options = parser.parse_args()
    for name, body in sorted(FUNCTION.findall(options.ptx.read_text())):
        print(f"{name}: {summarize(body, options.count, options.bases)}")


if __name__ == "__main__":
    main()

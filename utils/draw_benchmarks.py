#!/usr/bin/env python3
"""Redraws the chart and the tables of the manual from cudaclang-bench's JSON.

Each file NAME.json replaces the text between <!-- NAME --> and <!-- /NAME --> in
docs/benchmarks.md. The files of kernel times also make up the table between the
"summary" markers, and the chart docs/speedups.svg.
"""

import argparse
import json
import math
import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from statistics import geometric_mean
from typing import Any

OURS = "cudaclang"
TITLES = {
    "polybench": "PolyBench/GPU",
    "plain": "Plain examples",
    "classic": "Classic examples",
    "hecbench": "HeCBench sample",
    "rodinia": "Rodinia",
}

# What cudaclang-bench reports for each compiler, on one section of one program.
Results = dict[str, dict[str, Any]]


@dataclass
class Suite:
    name: str
    of_kernels: bool
    device: str
    compilers: list[str]
    # By program, then by section.
    programs: dict[str, dict[str, Results]]
    failures: list[str]

    @staticmethod
    def read(path: Path) -> "Suite":
        report = json.loads(path.read_text())
        programs: dict[str, dict[str, Results]] = {}
        for row in report["programs"]:
            programs.setdefault(row["name"], {})[row["section"]] = row["results"]
        return Suite(
            path.stem,
            report["measure"] == "kernel time",
            report["device"],
            report["compilers"],
            programs,
            [f"{f['program']} with {f['compiler']}" for f in report["failures"]],
        )

    @property
    def title(self) -> str:
        return TITLES.get(self.name, self.name)

    def speedups(self, compiler: str = OURS, section: str | None = None) -> list[float]:
        return [
            results[compiler]["speedup"]
            for sections in self.programs.values()
            for name, results in sections.items()
            if section in (None, name) and "speedup" in results.get(compiler, {})
        ]


def table(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(header) - 1)
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])


def duration(seconds: float) -> str:
    scale, unit = next(
        (s, u)
        for s, u in [(1, "s"), (1e3, "ms"), (1e6, "µs")]
        if seconds * s >= 1 or s == 1e6
    )
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def mean(speedups: list[float]) -> str:
    return f"**{geometric_mean(speedups):.2f}**" if speedups else ""


def suite_table(suite: Suite) -> str:
    """A row for each program: the baseline's times, then each speed-up."""
    baseline, *others = suite.compilers
    sections = sorted({name for each in suite.programs.values() for name in each})
    columns = [(compiler, section) for compiler in others for section in sections]
    rows = []
    for program, each in suite.programs.items():
        times = [r[baseline]["seconds"] for r in each.values() if baseline in r]
        found = [each.get(section, {}).get(tool, {}) for tool, section in columns]
        rows.append(
            [program, ", ".join(map(duration, times))]
            + [f"{r['speedup']:.2f}" if "speedup" in r else "–" for r in found]
        )
        if suite.of_kernels:
            rows[-1].append(next(iter(each.values())).get(OURS, {}).get("output", ""))
    header = ["Program", baseline] + [" ".join(column).strip() for column in columns]
    means = ["**Geometric mean**", ""] + [mean(suite.speedups(*c)) for c in columns]
    if suite.of_kernels:
        header.append("Output")
        means.append("")
    failed = f"\nFailed: {', '.join(suite.failures)}.\n" if suite.failures else ""
    return table(header, [*rows, means]) + failed


def summary_table(suites: list[Suite]) -> str:
    rows = []
    for suite in suites:
        ours = suite.speedups()
        behind = sum(round(speedup, 2) < 0.97 for speedup in ours)
        rows.append(
            [suite.title, str(len(suite.programs)), mean(ours)]
            + [f"{min(ours):.2f}", f"{max(ours):.2f}", f"{behind} of {len(ours)}"]
        )
    header = ["Suite", "Programs", "Geometric mean", "Worst", "Best", "Below 0.97"]
    return table(header, rows)


def chart(suites: list[Suite]) -> str:
    """A line for each suite, with a dot for each figure on a logarithmic scale."""
    width, left, right, top, pitch = 760, 210, 30, 60, 48
    bottom = top + pitch * len(suites)
    everything = [speedup for suite in suites for speedup in suite.speedups()]
    low = min(-1, math.floor(math.log2(min(everything))))
    high = max(1, math.ceil(math.log2(max(everything))))

    def x(speedup: float) -> float:
        share = (math.log2(speedup) - low) / (high - low)
        return round(left + share * (width - left - right), 1)

    def text(at: float, y: float, words: str, style: str) -> str:
        return f'<text x="{at}" y="{y}" {style}>{escape(words)}</text>'

    def line(at: float, y1: float, y2: float, style: str) -> str:
        return f'<line x1="{at}" x2="{at}" y1="{y1}" y2="{y2}" {style}/>'

    legend = "A dot for each program and size; the bar is the geometric mean."
    parts = [
        f'<rect width="{width}" height="{bottom + 32}" fill="#fff"/>',
        text(
            16, 26, f"Kernel speed-up over nvcc, {suites[0].device}", 'font-size="16"'
        ),
        text(16, 45, legend, 'fill="#666"'),
    ]
    for power in range(low, high + 1):
        shade = "#ddd" if power else "#777"
        parts.append(line(x(2**power), top, bottom, f'stroke="{shade}"'))
        parts.append(
            text(x(2**power), bottom + 18, f"{2**power:g}×", 'text-anchor="middle"')
        )
    for index, suite in enumerate(suites):
        y = top + pitch * index + pitch // 2
        average = geometric_mean(suite.speedups())
        parts.append(text(16, y + 4, suite.title, 'fill="#222"'))
        bold = 'text-anchor="end" font-weight="bold"'
        parts.append(text(left - 16, y + 4, f"{average:.2f}×", bold))
        for rank, speedup in enumerate(sorted(suite.speedups())):
            place = f'cx="{x(speedup)}" cy="{y + (rank * 2 % 5 - 2) * 6}"'
            parts.append(f'<circle {place} r="3.5" fill="#2a6fb0" opacity=".6"/>')
        parts.append(
            line(x(average), y - 18, y + 18, 'stroke="#c8401a" stroke-width="3"')
        )
    body = "\n".join(parts)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 32}"'
        f' width="{width}" font-family="sans-serif" font-size="13">\n{body}\n</svg>\n'
    )


def replace_marked(page: str, name: str, content: str) -> str:
    start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->"
    pattern = f"(?s){re.escape(start)}.*?{re.escape(end)}"
    page, found = re.subn(pattern, lambda _: start + content + end, page)
    if not found:
        raise ValueError(f"the page has no place marked '{name}'")
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, metavar="NAME.json")
    parser.add_argument("--docs", type=Path, default=Path(__file__).parents[1] / "docs")
    options = parser.parse_args()

    page_path = options.docs / "benchmarks.md"
    page = page_path.read_text()
    suites = [Suite.read(path) for path in options.reports]
    for suite in suites:
        page = replace_marked(page, suite.name, suite_table(suite))
    if timed := [suite for suite in suites if suite.of_kernels and suite.speedups()]:
        timed.sort(key=lambda suite: -geometric_mean(suite.speedups()))
        page = replace_marked(page, "summary", summary_table(timed))
        (options.docs / "speedups.svg").write_text(chart(timed))
    page_path.write_text(page)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as problem:
        sys.exit(f"error: {problem}")
    except (KeyError, TypeError) as problem:
        sys.exit(f"error: not a report of cudaclang-bench: {problem}")

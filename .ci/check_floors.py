"""Runs each trial of floors.toml on the testbed, and fails where a figure is past its bound."""

from __future__ import annotations

import json
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

FLOORS = Path(__file__).with_name("floors.toml")


def figures_of(testbed: Path, command: str) -> dict[str, float]:
    """A trial prints lines of JSON. Where it has several, each names its set or its method."""
    script, *arguments = command.split()
    output = subprocess.check_output([sys.executable, testbed / script, *arguments], text=True)
    figures = {}
    for line in output.splitlines():
        if line.startswith("{"):
            row = json.loads(line)
            part = row.get("set") or row.get("method")
            figures |= {f"{part}.{name}" if part else name: value for name, value in row.items()}
    return figures


def breaches(figures: dict[str, float], bounds: dict[str, dict[str, float]]) -> Iterator[str]:
    for kind, sign in (("least", 1), ("most", -1)):
        for name, bound in bounds.get(kind, {}).items():
            print(f"  {name} = {figures[name]} (at {kind} {bound})", flush=True)
            if sign * figures[name] < sign * bound:
                yield f"{name} is {figures[name]}, and must be at {kind} {bound}"


def main(testbed: Path) -> None:
    failures = []
    for command, bounds in tomllib.loads(FLOORS.read_text("utf-8")).items():
        print(command, flush=True)
        found = breaches(figures_of(testbed, command), bounds)
        failures += [f"{command}: {breach}" for breach in found]
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

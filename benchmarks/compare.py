"""blogcrawl and its peer on the same blogs: the testbed's where there is one, or generated ones."""

from __future__ import annotations

import argparse
import json
import shlex
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec

from benchmarks.trial import BLOGCRAWL, PEER, ROOT, Figures, print_table, run_trial
from blogcrawl.demo.world import sized_world

TESTBED = ROOT.parent / "shared" / "testbed" / "trial.py"
_ROWS = ("correct", "found", "precision", "records", "requests_per_record", "cpu_s", "peak_mb")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshots", nargs="*", help="only these of the testbed's blogs")
    parser.add_argument("--generated", action="store_true", help="even where there is a testbed")
    parser.add_argument("--blogs", type=int, default=40, help="generated blogs")
    parser.add_argument("--posts", type=int, default=50, help="on each generated blog")
    options = parser.parse_args()
    if not find_spec("trafilatura"):
        sys.exit("the peer needs trafilatura: run scripts/benchmark, which installs it")

    crawlers = {"blogcrawl": BLOGCRAWL, "peer": PEER}
    if TESTBED.exists() and not options.generated:
        print("On the testbed's recorded blogs:", flush=True)
        results = {name: _on_testbed(run, options.snapshots) for name, run in crawlers.items()}
    else:
        print(f"On {options.blogs} generated blogs of {options.posts} posts:", flush=True)
        world = sized_world(options.blogs, options.posts)
        results = {name: run_trial(run, world) for name, run in crawlers.items()}
    print_table(results, _ROWS)
    ratio = results["peer"]["cpu_s"] / results["blogcrawl"]["cpu_s"]
    print(f"The peer takes {ratio:.1f} times blogcrawl's CPU time.")


def _on_testbed(command: Sequence[str], snapshots: Sequence[str]) -> Figures:
    trial = [sys.executable, str(TESTBED), "archives", *snapshots, "--command", shlex.join(command)]
    done = subprocess.run(trial, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    figures: Figures = json.loads(done.stdout.splitlines()[-1])
    return figures


if __name__ == "__main__":
    main()

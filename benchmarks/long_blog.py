"""Whether costs stay flat: one generated blog against one with ten times its posts."""

from __future__ import annotations

import argparse

from benchmarks.trial import BLOGCRAWL, print_table, run_trial
from blogcrawl.demo.world import sized_world


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=2000, help="on the smaller blog")
    posts = parser.parse_args().posts

    results = {}
    for size in (posts, 10 * posts):
        figures = run_trial(BLOGCRAWL, sized_world(1, size))
        figures["cpu_ms_per_record"] = 1000 * figures["cpu_s"] / max(figures["records"], 1)
        results[f"{size} posts"] = figures
    print_table(results, ("correct", "requests_per_record", "cpu_ms_per_record", "peak_mb"))
    cpu, memory = (
        results[f"{10 * posts} posts"][name] / results[f"{posts} posts"][name] - 1
        for name in ("cpu_ms_per_record", "peak_mb")
    )
    print(f"CPU time a record changes by {cpu:+.0%}, and peak memory by {memory:+.0%}.")


if __name__ == "__main__":
    main()

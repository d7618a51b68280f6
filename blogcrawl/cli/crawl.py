"""`blogcrawl crawl`: the spider, with its arguments as options."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from blogcrawl.cli.options import data_option, processes_option
from blogcrawl.errors import BlogcrawlError

if TYPE_CHECKING:
    from scrapy.settings import Settings


@click.command("crawl")
@click.argument("seeds", nargs=-1)
@click.option("-o", "-O", "--output", multiple=True, metavar="FILE", help="Overwritten; - prints.")
@click.option("--depth", metavar="N", help="Links to follow from a seed.  [default: 3]")
@click.option("--max-sites", metavar="N", help="Sites to scout beyond the seeds.  [default: 2000]")
@click.option("--max-posts", metavar="N", help="For a blog that is no seed.  [default: 1000]")
@click.option("--since", metavar="DATE", help="Leave out older posts.")
@click.option("--prune", metavar="X", help="Keep X times the mean authority.  [default: 0.02]")
@click.option("--ranking", metavar="NAME", help="anchored or classic.  [default: anchored]")
@click.option("--topic", metavar="WORDS", help="Keep the blogs that write about these words.")
@click.option("--include", multiple=True, metavar="URL|FILE", help="Keep these blogs too.")
@click.option("--exclude", multiple=True, metavar="URL|FILE", help="Send these blogs no request.")
@click.option("--images", is_flag=True, help="Also store the posts' images.")
@click.option("--render", is_flag=True, help="Use a browser for the blogs that need one.")
@click.option("--archive", multiple=True, metavar="FILE", help="WARC, WACZ or wayback[:DATE].")
@click.option("--new", is_flag=True, help="Output only what is new since the last finished run.")
@click.option("--refresh", is_flag=True, help="Revalidate every known page.")
@click.option("--offline", is_flag=True, help="Extract again from the cache, with no request.")
@click.option("--model", multiple=True, metavar="FILE", help="A trained model, or multilingual.")
@click.option("--redis", metavar="URL", help="Be one worker of a shared crawl.")
@click.option("--job", metavar="NAME", help="This crawl's name.  [default: default]")
@click.option("--run", metavar="NAME", help="One run of a shared job, such as the date.")
@click.option("--report", metavar="FILE", help="Write the summary as JSON.")
@click.option("-s", "--set", "pairs", multiple=True, metavar="NAME=VALUE", help="A setting.")
@processes_option
@data_option
def command(
    output: tuple[str, ...],
    offline: bool,
    redis: str | None,
    report: str | None,
    pairs: tuple[str, ...],
    processes: int,
    data: Path,
    **arguments: Any,
) -> None:
    """Find the community around some blogs and read its posts.

    SEEDS are addresses, or files of them (text, CSV, JSON, OPML or XML). After a stop, the same
    command resumes.
    """
    from blogcrawl.cli.process import crawl_in_process
    from blogcrawl.net.archives.files import SUFFIXES

    source = click.get_current_context().get_parameter_source("data")
    folder = None if source is ParameterSource.DEFAULT else str(data)
    options = {
        "BLOGCRAWL_DATA": folder,
        "BLOGCRAWL_OFFLINE": offline,
        "BLOGCRAWL_PROCESSES": processes,
        "REDIS_URL": redis,
        "BLOGCRAWL_REPORT": report,
    }
    settings = _settings({name: value for name, value in options.items() if value}, pairs)
    if output:
        settings.set("FEEDS", dict(_feed(target, settings) for target in output), "cmdline")
    if arguments["archive"]:  # `--archive *.warc.gz` leaves the later files among the seeds
        files = [seed for seed in arguments["seeds"] if seed.lower().endswith(SUFFIXES)]
        arguments["seeds"] = tuple(seed for seed in arguments["seeds"] if seed not in files)
        arguments["archive"] += tuple(files)
    arguments["model"] = ",".join(arguments["model"])
    for name in ("include", "exclude", "archive"):
        arguments[name] = "\n".join(arguments[name])
    crawl_in_process(settings, {name: value for name, value in arguments.items() if value})


def _settings(options: dict[str, object], pairs: tuple[str, ...]) -> Settings:
    from scrapy.settings import Settings

    from blogcrawl.runner.check_settings import set_pairs

    settings = Settings()
    settings.setmodule("blogcrawl.defaults")
    settings.setdict(options, "cmdline")
    set_pairs(settings, pairs)
    return settings


def _feed(target: str, settings: Settings) -> tuple[str, dict[str, object]]:
    """The format goes by the file's ending, and is JSON lines where that names none."""
    if target == "-":
        return "stdout:", {"format": "jsonl"}
    ending = Path(target).suffix[1:].lower()
    if ending in ("parquet", "atom", "opml", "gexf", "warc", "xlsx", "gz", "zip"):
        raise BlogcrawlError(
            f"a crawl writes no .{ending}: write .jsonl, or see `blogcrawl export`"
        )
    is_known = ending in settings.getwithbase("FEED_EXPORTERS")
    return target, {"format": ending if is_known else "jsonl", "overwrite": True}

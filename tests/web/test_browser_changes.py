"""Crawling, choosing a pattern and training, in Chromium."""

import json
import random
import tomllib

from playwright.sync_api import expect

from blogcrawl.store import Store
from blogcrawl.web.crawler import OUTPUT_NAME
from tests.support.crawl import Web, home, post_urls
from tests.support.shelf import make_post, put


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def test_a_crawl_is_started_stopped_and_resumed_and_then_gets_a_rule(visit, serve, data):
    with Web() as web, serve(data, web.proxy_env) as address:
        web.publish("ada", 4, links=["cy"])
        web.publish("bo", 3)
        web.publish("cy", 2)
        gate = web.hold(home("cy"))
        page = visit(address)
        page.get_by_role("link", name="Start a crawl").click()
        page.get_by_label("Addresses").fill(home("ada"))
        seeds = f"My blogs\r\n{home('bo')}\r\n".encode("utf-16")
        upload = {"name": "blogs.txt", "mimeType": "text/plain", "buffer": seeds}
        page.get_by_label("Or a file").set_input_files(upload)
        page.get_by_label("Depth").fill("1")
        press(page, "Start")

        news = page.get_by_role("heading", name="Scouting depth 1").or_(page.get_by_role("alert"))
        assert news.inner_text() == "Scouting depth 1"
        gate.wait()
        press(page, "Stop")
        expect(page.get_by_role("status")).to_have_text("stopped")
        gate.open()
        press(page, "Resume")
        expect(page.get_by_role("status")).to_have_text("finished")
        records = map(json.loads, (data / OUTPUT_NAME).read_bytes().splitlines())
        assert sorted(record["url"] for record in records) == post_urls(ada=4, bo=3, cy=2)
        assert web.paths().count(home("ada")) == 1

        page.get_by_role("link", name="See the blogs").click()
        expect(page.locator("tbody tr")).to_have_count(3)
        page.get_by_role("link", name="ada", exact=True).click()
        page.get_by_role("link", name="The patterns of its home page").click()
        best = page.locator("section.card").first
        expect(best.locator("h3")).to_have_text([f"Walk number {n}" for n in (4, 3, 2, 1)])
        press(page, "Use for this blog")
        expect(best).to_contain_text("this blog's rule")
        rules = tomllib.loads((data / "rules.toml").read_text("utf-8"))
        assert rules["ada.test"]["listing"] == best.locator("code").inner_text()


def test_a_model_is_trained_reported_and_used(visit, serve, data):
    rng = random.Random(0)
    moods = {"sunny": "bright warm clear golden", "stormy": "dark cold windy grey"}
    rows = [
        f"The day was {' and '.join(rng.sample(words.split(), 2))} for all {n} of us,{mood}"
        for mood, words in moods.items()
        for n in range(15)
    ]
    corpus = "\n".join(["text,label", *rows]).encode()
    post = make_post("a/1", "It was a dark and windy day for all of us.", label="neutral")
    with serve(put(data, post)) as address:
        page = visit(f"{address}train")
        upload = {"name": "weather.csv", "mimeType": "text/csv", "buffer": corpus}
        page.get_by_label("Or a file").set_input_files(upload)
        page.get_by_label("Name").fill("weather")
        page.get_by_label("Weights").select_option("tfidf")
        page.get_by_label("Folds").fill("3")
        press(page, "Train")

        report = page.locator("#report")
        expect(report).to_contain_text("3-fold cross-validation; tfidf weights")
        expect(report.locator("tbody tr").first.locator("td")).to_have_text(
            ["stormy", "100.0%", "100.0%", "15", "0"]
        )
        press(page, "Use this model")
        press(page, "Relabel the stored posts with it")
        expect(page.get_by_role("status")).to_have_text("Relabelled 1 post.")
        page.goto(f"post/{post.id}")
        expect(page.get_by_label("The words that decided")).to_contain_text("windy")
        page.goto("crawl")
        expect(page.get_by_text("Labels come from weather")).to_be_visible()
    with Store.open(data, readonly=True) as store:
        assert store.posts.get(post.id).sentiment.label == "stormy"

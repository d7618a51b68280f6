import json

import pytest
from click.testing import CliRunner

from blogcrawl.cli import main
from blogcrawl.workbench.models import load_model
from tests.support import opinions


@pytest.fixture
def train(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, size in (("corpus", 40), ("test", 6)):
        (tmp_path / name).mkdir()
        for n, (text, label, _) in enumerate(opinions.examples("el", size, size, ("pos", "neg"))):
            (tmp_path / name / f"{label}{n}.txt").write_text(text, encoding="utf-8")
    return lambda line: CliRunner().invoke(main, ["train", *line.split()])


def test_training_shows_progress_then_a_report_and_writes_the_model(train, tmp_path):
    result = train("corpus -o models/greek.model --folds 4")
    assert "Cross-validating: 3 of 4" in result.stderr
    rows = [line.split() for line in result.stdout.splitlines()]
    assert rows[0][:4] == ["Accuracy", "1.000,", "by", "4-fold"]
    assert ["negative", "20", "1.000", "1.000"] in rows
    assert ["positive", "0", "20"] in rows
    assert "υπέροχη" in result.stdout.splitlines()[-1]
    assert load_model(tmp_path / "models/greek.model").language == "el"


def test_the_json_report_has_the_accuracy_and_the_chosen_settings(train):
    result = train("corpus --test test --kernel poly -C 2,20 --gamma 0.5 --language any --json")
    report = json.loads(result.stdout)
    assert (report["accuracy"], report["confusion"]) == (1.0, [[3, 0], [0, 3]])
    assert (report["c"], report["gamma"], report["language"]) == (2.0, 0.5, None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("test", "too few examples"),
        ("missing", "does not exist"),
        ("corpus -C high", "-C"),
        ("corpus -o test/pos0.txt", "exists and is not a model"),
        ("corpus -o test/pos0.txt/a.model", "cannot be written"),
    ],
)
def test_a_mistake_ends_in_one_line_that_names_it(train, line, cause):
    result = train(line)
    assert result.exit_code != 0
    assert cause in result.stderr.splitlines()[-1]
    assert "Accuracy" not in result.stdout

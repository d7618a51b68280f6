from random import Random

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MaxAbsScaler, Normalizer
from sklearn.svm import SVC, LinearSVC

from blogcrawl.sentiment.archive import from_bytes, to_bytes
from blogcrawl.sentiment.examples import Example, Options, TrainingError
from blogcrawl.sentiment.machine import KERNELS, SCALINGS, WEIGHTINGS
from blogcrawl.sentiment.training import checks, train, validation
from tests.support import opinions


def noisy(size, labels="ab", seed=0):
    """Each label has words that it merely prefers, so that decisions are close."""
    random = Random(seed)

    def text(number):
        weights = [3 if word % len(labels) == number else 1 for word in range(30)]
        return " ".join(f"w{word}" for word in random.choices(range(30), weights, k=12))

    return [Example(text(n % len(labels)), labels[n % len(labels)]) for n in range(size)]


def reference_vectors(examples, texts, weighting, scaling):
    """Vectors for the examples and for other texts, by scikit-learn's own transformers."""
    counter = CountVectorizer(ngram_range=(1, 2), binary=weighting in ("binary", "nb"))
    known = counter.fit_transform([example.text for example in examples]).astype(float)
    both = [known, counter.transform(texts).astype(float)]
    if weighting == "tfidf":
        both = list(map(TfidfTransformer(norm=None, sublinear_tf=True).fit(known).transform, both))
    both = [matrix.toarray() for matrix in both]
    if weighting == "nb":
        is_b = np.array([example.label == "b" for example in examples])
        yes, no = both[0][is_b].sum(axis=0) + 1, both[0][~is_b].sum(axis=0) + 1
        both = [matrix * np.sqrt(abs(np.log(yes / yes.sum() / (no / no.sum())))) for matrix in both]
    if scaler := {"unit": Normalizer(), "range": MaxAbsScaler()}.get(scaling):
        both = list(map(scaler.fit(both[0]).transform, both))
    return both


def reference_svm(kernel, vectors):
    if kernel == "linear":
        return LinearSVC(C=2, class_weight="balanced", dual=True, tol=0.01, random_state=0)
    gamma = 0.3 / (vectors**2).sum(axis=1).mean()
    return SVC(C=2, kernel=kernel, gamma=gamma, degree=2, coef0=1, class_weight="balanced")


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize("kernel", KERNELS)
def test_a_saved_model_decides_as_scikit_learn_does(kernel, weighting, scaling):
    examples, texts = noisy(61), [example.text for example in noisy(30, seed=1)] + ["unknown"]
    options = Options(weighting, 2, scaling, kernel, c=(2.0,), folds=2)
    model = from_bytes(to_bytes(train(examples, options).model))
    known, others = reference_vectors(examples, texts, weighting, scaling)
    svm = reference_svm(kernel, known).fit(known, [example.label for example in examples])
    decisions = [model.machines[0].decide(model.vocabulary.bag(text)) for text in texts]
    assert decisions == pytest.approx(svm.decision_function(others), abs=1e-6)
    assert [model.predict(text).label for text in texts] == list(svm.predict(others))


@pytest.mark.parametrize("kernel", KERNELS)
def test_more_labels_are_decided_one_against_the_rest(kernel):
    examples, test = noisy(60, "abc"), noisy(60, "abc", seed=1)
    model, report = train(examples, Options("tfidf", 2, kernel=kernel, c=(2.0,)), test)
    texts = [example.text for example in test]
    known, others = reference_vectors(examples, texts, "tfidf", "unit")
    svm = OneVsRestClassifier(reference_svm(kernel, known)).fit(known, [e.label for e in examples])
    assert [model.predict(text).label for text in texts] == list(svm.predict(others))
    assert report.accuracy == round(svm.score(others, [example.label for example in test]), 4)


@pytest.mark.parametrize("language", opinions.PHRASES)
def test_a_model_learns_any_script_and_knows_its_language(language):
    model = opinions.model(language)
    unseen = opinions.examples(language, 10, seed=1)
    assert model.language == language
    assert [model.predict(example.text).label for example in unseen] == [e.label for e in unseen]


@pytest.mark.parametrize("kernel", KERNELS)
def test_telling_and_deciding_words_are_those_that_carry_the_label(kernel):
    model, report = train(opinions.examples(), Options(ngrams=1, kernel=kernel, folds=2))
    bad, good = report.classes
    assert {"dreadful", "boring", "awful", "mess"} == set(bad.telling_words[:4])
    assert {"wonderful", "lovely", "superb", "delight"} == set(good.telling_words[:4])
    assert model.deciding_words("The film was awful.", 3)[0].term == "awful"


def test_random_labels_score_as_chance_even_with_copies_and_a_grid():
    """Weights learned from a test fold, or a copy of its text, would score near 1."""
    random = Random(0)
    texts = [" ".join(f"w{random.randrange(3000)}" for _ in range(40)) for _ in range(200)]
    examples = [Example(text, "ab"[n % 2]) for n, text in enumerate(texts)] * 2
    model, report = train(examples, Options(grid=True))
    assert report.accuracy < 0.62
    assert model.predict(texts[0][:60]).score < 0.7


def test_the_grid_search_sees_no_test_fold(monkeypatch):
    calls, margins = [], validation.Dataset.margins

    def recorded(self, rows, held_out, candidates):
        calls.append((set(rows), set(held_out), len(candidates)))
        return margins(self, rows, held_out, candidates)

    monkeypatch.setattr(validation.Dataset, "margins", recorded)
    train(noisy(40), Options(grid=True, folds=4))
    outer = [n for n, (_, _, candidates) in enumerate(calls) if candidates == 1]
    assert sorted(row for n in outer for row in calls[n][1]) == list(range(40))
    for n in outer:
        assert all(rows | held_out == calls[n][0] for rows, held_out, _ in calls[n - 3 : n])


def test_the_grid_search_finds_the_settings_that_work():
    words = [
        ("sun", "day", "a"),
        ("moon", "night", "a"),
        ("sun", "night", "b"),
        ("moon", "day", "b"),
    ]
    either_or = [Example(f"{x} {y} n{n}", label) for n in range(15) for x, y, label in words]
    options = Options("binary", 1, kernel="rbf", c=(0.001, 100.0), gamma=(0.0001, 1.0))
    report = train(either_or, options).report
    assert (report.gamma, report.accuracy) == (1.0, 1.0)


def test_the_vocabulary_holds_no_word_of_the_test_corpus():
    test = [Example("unseen words", "good"), Example("unseen words", "bad")]
    model, report = train(opinions.examples(), Options(), test)
    assert "unseen" not in model.vocabulary.words
    assert (report.accuracy, sum(map(sum, report.confusion))) == (0.5, 2)


def test_the_report_counts_the_test_texts_that_were_trained_on():
    examples = opinions.examples()
    test = [Example("superb", "good"), Example(f" {examples[0].text.upper()}", "good")]
    report = train(examples, Options(), test).report
    assert report.evaluation == "a test corpus of 2 examples, 1 of them also trained on"


def test_precision_and_recall_follow_the_confusion_matrix():
    test = [Example("superb", "good"), Example("awful", "good"), Example("awful", "bad")]
    report = train(opinions.examples(), Options(), test).report
    assert report.confusion == [[1, 0], [1, 1]]
    figures = [(each.label, each.precision, each.recall) for each in report.classes]
    assert figures == [("bad", 0.5, 1.0), ("good", 1.0, 0.5)]


def test_scores_match_the_share_of_right_labels():
    model, unseen = train(noisy(400), Options()).model, noisy(1000, seed=1)
    found = [model.predict(example.text) for example in unseen]
    right = np.mean([each.label == e.label for each, e in zip(found, unseen, strict=True)])
    assert np.mean([each.score for each in found]) == pytest.approx(right, abs=0.03)


def test_a_corpus_may_bring_its_own_folds():
    """Each fold uses the words the other way round, so only its own folds give nothing right."""
    rows = [("up", "a", "0"), ("down", "b", "0"), ("down", "a", "1"), ("up", "b", "1")]
    examples = [
        Example(f"{w} n{n}{fold}", label, fold) for n in range(5) for w, label, fold in rows
    ]
    report = train(examples, Options(folds=2)).report
    assert (report.accuracy, report.evaluation.endswith("own folds")) == (0, True)


@pytest.mark.parametrize(
    ("examples", "test", "cause"),
    [
        ([], None, "no examples"),
        (noisy(20, "a"), None, "only one class, 'a'"),
        (noisy(6), None, "the class 'a' has 3, and 5 folds"),
        (noisy(2) * 10, None, "at least 2 different texts"),
        ([Example(f"w{n}", str(n)) for n in range(60)], None, "60 different labels"),
        ([Example("-" * n, "ab"[n % 2]) for n in range(20)], None, "no words"),
        (noisy(20), noisy(20), "every test text is also a training text"),
        (noisy(20), noisy(4, "xy"), "test corpus has labels \\('x', 'y'\\)"),
    ],
)
def test_a_useless_corpus_is_refused_with_the_cause(examples, test, cause):
    with pytest.raises(TrainingError, match=cause):
        train(examples, Options(), test)


def test_a_kernel_refuses_more_examples_than_memory_would_hold():
    with pytest.raises(TrainingError, match="use the linear kernel"):
        train(noisy(4) * checks.MAX_KERNEL_EXAMPLES, Options(kernel="rbf"))


@pytest.mark.parametrize(
    "wrong",
    [{"ngrams": 4}, {"folds": 1}, {"c": (0.0,)}, {"gamma": (1.0,)}, {"language": "Greek"}],
)
def test_wrong_options_are_refused(wrong):
    with pytest.raises(TrainingError):
        Options(**wrong)

from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from blogcrawl.sentiment.training.counts import count_terms
from blogcrawl.sentiment.vocabulary import Reading


def texts_of(letters):
    return st.lists(st.sampled_from(letters), min_size=1, max_size=12).map(" ".join)


def ngrams(text):
    words = text.split()
    runs = (words[start : start + n] for n in (1, 2, 3) for start in range(len(words) - n + 1))
    return Counter(map(" ".join, runs))


def counted(vocabulary, text):
    return {
        vocabulary.term(column): count for column, count in zip(*vocabulary.bag(text), strict=True)
    }


@settings(derandomize=True, deadline=None)
@given(known=texts_of("abcd"), text=texts_of("abcdxy"), step=st.integers(1, 3))
def test_packed_keys_count_what_plain_strings_would(known, text, step):
    whole, _ = count_terms([known], Reading(3, 1000), least=1)
    columns = np.arange(0, len(whole), step)
    terms = set(map(whole.term, columns))
    assert terms <= ngrams(known).keys()
    assert len(whole) == len(ngrams(known))
    expected = {term: count for term, count in ngrams(text).items() if term in terms}
    assert counted(whole.subset(columns), text) == expected


def test_only_the_ends_of_a_long_text_are_read():
    vocabulary, _ = count_terms(["first middle last"], Reading(1, 40), least=1)
    text = "first " + "x " * 100 + "middle " + "x " * 100 + "last"
    assert counted(vocabulary, text) == {"first": 1, "last": 1}

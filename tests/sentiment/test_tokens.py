import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogcrawl.sentiment.tokens import negated, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don't buy it (really)!", "dont buy it really !"),
        ("Don’t “buy” it—really", "dont buy it really"),
        ("see https://example.org/awful-page now", "see now"),
        ("ΠΟΛΥ ΚΑΛΟΣ καφές", "πολυ καλος καφές"),
        ("Очень ХОРОШО", "очень хорошо"),
        (unicodedata.normalize("NFD", "Rất tuyệt vời"), "rất tuyệt vời"),
        ("बहुत अच्छी फ़िल्म", unicodedata.normalize("NFKC", "बहुत अच्छी फ़िल्म")),
        ("这个App很好。", "这 个 app 很 好 ."),
        ("ดีมาก", "ด ี ม า ก"),
        ("won\u00adderful❤\ufe0f👍", "wonderful ❤ 👍"),
    ],
)
def test_words_are_found_in_any_script(text, tokens):
    assert tokenize(text) == tokens.split()


def test_a_negation_reaches_to_the_end_of_its_clause():
    tokens = tokenize("Not very good, fine really. Never dull but long")
    assert negated(tokens) == ["¬very", "¬good", "¬dull"]


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_any_text_gives_tokens_that_can_be_stored_one_to_a_line(text):
    tokens = tokenize(text)
    assert "\n".join(tokens).encode().decode().split() == tokens

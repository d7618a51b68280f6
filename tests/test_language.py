import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogcrawl.language import detect_language, primary_language

TEXTS = {
    "en": "We walked down to the harbour and watched the boats come in before dinner.",
    "es": "Bajamos al puerto y vimos llegar los barcos antes de la cena.",
    "el": "Κατεβήκαμε στο λιμάνι και είδαμε τις βάρκες να έρχονται πριν από το δείπνο.",
    "ru": "Мы спустились в гавань и смотрели, как лодки возвращаются перед ужином.",
    "vi": "Chúng tôi đi bộ xuống bến cảng và ngắm những con thuyền trở về trước bữa tối.",
    "ja": "夕食の前に港まで歩いて、船が帰ってくるのを眺めました。",
}


@pytest.mark.parametrize("declared", [None, "en-US", "de"])
@pytest.mark.parametrize("language", TEXTS)
def test_the_text_wins_over_what_is_declared(language, declared):
    assert detect_language(TEXTS[language], declared) == language


def test_the_declared_language_settles_a_short_remark():
    assert detect_language("Great post!", "en-GB") == "en"


def test_an_opening_quotation_does_not_decide():
    assert detect_language(f"{TEXTS['en']} " * 2 + f"{TEXTS['es']} " * 20, "en") == "es"


def test_code_does_not_make_a_post_english():
    code = 'first_item = response.select("the title of the page")\n' * 20
    assert detect_language(f"{TEXTS['ru']}\n{code}" * 3, "en") == "ru"


@pytest.mark.parametrize("space", "\xa0\u2009\u202f\u3000")
def test_any_kind_of_space_parts_words(space):
    for text in (TEXTS["en"], "I love this wonderful soup, it is the best"):
        assert detect_language(text.replace(" ", space)) == "en"


def test_capitals_are_read_like_small_letters():
    assert detect_language(TEXTS["en"].upper()) == "en"


@pytest.mark.parametrize("text", ["", "12 + 7", "https://example.org/the/best/page"])
def test_a_text_without_words_has_only_its_declared_language(text):
    assert detect_language(text) is None
    assert detect_language(text, "fr-CA") == "fr"


@pytest.mark.parametrize(
    ("tag", "language"),
    [("PT_br", "pt"), (" en", "en"), ("iw", "he"), ("und", None), ("{{ lang }}", None), ("", None)],
)
def test_tags_are_reduced_to_their_language(tag, language):
    assert primary_language(tag) == language


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(st.characters(exclude_categories=())), st.none() | st.text(max_size=8))
def test_any_characters_give_a_tag_or_nothing(text, declared):
    language = detect_language(text, declared)
    assert language is None or primary_language(language) == language


@pytest.mark.parametrize("declared", [None, "en", "es"])
def test_a_long_text_has_its_own_language_whatever_is_declared(declared):
    assert detect_language(" ".join([TEXTS["es"]] * 20), declared) == "es"

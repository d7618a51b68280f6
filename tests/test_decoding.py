import pytest

from blogcrawl.decoding import decoded

SAMPLES = {
    "cp1250": "tekst,ocena\nŚwietna książka, bardzo mi się podobała,dobra\n",
    "cp1251": "текст,метка\nОтличный фильм, всем советую,да\n",
    "cp1252": "texto,etiqueta\nUna película magnífica, año tras año,buena\n",
    "cp1253": "κείμενο\nΠολύ καλή ταινία, μου άρεσε\n",
    "cp1254": "Çok güzel bir film, herkese tavsiye ederim, teşekkürler\n",
    "cp932": "とても良い映画でした。また見たいと思います。,良い\n",
}


@pytest.mark.parametrize(("code_page", "text"), SAMPLES.items())
def test_a_text_reads_the_same_in_its_code_page_and_in_unicode(code_page, text):
    for encoding in (code_page, "utf-8", "utf-8-sig", "utf-16"):
        assert decoded(text.encode(encoding)) == text


def test_a_letter_far_into_a_plain_file_counts():
    text = "some plain words,yes\n" * 20_000 + "café,no\n"
    assert decoded(text.encode()) == text


@pytest.mark.parametrize("start", [b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", b"%PDF-1.4"])
def test_a_spreadsheet_or_a_document_is_not_text(start):
    assert decoded(start + bytes(range(256))) is None

"""Small labelled corpora in several languages, and models trained on them."""

from functools import cache
from random import Random

from blogcrawl.sentiment.examples import Example, Options
from blogcrawl.sentiment.training import train

# language: (subjects, praise, blame)
PHRASES = {
    "en": (
        ["The film was", "This new book is", "I think the food was", "Our room in the hotel was"],
        ["wonderful", "really lovely", "superb", "a delight"],
        ["dreadful", "really boring", "awful", "a mess"],
    ),
    "el": (
        ["Η ταινία ήταν", "Αυτή η παράσταση είναι", "Νομίζω ότι η μουσική ήταν"],
        ["υπέροχη", "πολύ όμορφη", "εξαιρετική", "καταπληκτική"],
        ["απαίσια", "πολύ βαρετή", "χάλια", "απογοητευτική"],
    ),
    "ru": (
        ["Этот фильм был", "Новый роман просто", "Я думаю, что ужин был"],
        ["прекрасный", "очень хороший", "отличный", "замечательный"],
        ["ужасный", "очень скучный", "плохой", "отвратительный"],
    ),
    "vi": (
        ["Bộ phim này", "Cuốn sách mới", "Tôi nghĩ món ăn này"],
        ["rất hay", "tuyệt vời", "thật xuất sắc", "rất đẹp"],
        ["rất dở", "tồi tệ", "thật nhàm chán", "rất xấu"],
    ),
    "zh": (
        ["这部电影", "这本新书", "我觉得这家饭店"],
        ["非常精彩", "很好", "太棒了", "令人满意"],
        ["非常糟糕", "很差", "太无聊了", "令人失望"],
    ),
    "th": (
        ["หนังเรื่องนี้", "หนังสือเล่มใหม่", "ฉันคิดว่าอาหาร"],
        ["ดีมาก", "ยอดเยี่ยม", "สนุกมาก", "สวยงาม"],
        ["แย่มาก", "น่าเบื่อ", "ห่วยแตก", "น่าผิดหวัง"],
    ),
}


def examples(language="en", size=40, seed=0, labels=("good", "bad")):
    subjects, *verdicts = PHRASES[language]
    space = "" if language in ("zh", "th") else " "
    random = Random(seed)

    def text(words):
        return space.join(f"{random.choice(subjects)}{space}{random.choice(words)}." for _ in "abc")

    return [Example(text(verdicts[n % 2]), labels[n % 2]) for n in range(size)]


@cache
def model(language):
    return train(examples(language), Options(folds=2)).model

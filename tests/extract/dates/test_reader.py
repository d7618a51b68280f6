from datetime import date, datetime

import pytest
from babel import Locale, localedata
from babel.dates import format_date, format_timedelta
from hypothesis import given, settings
from hypothesis import strategies as st

from blogcrawl.errors import BlogcrawlError
from blogcrawl.extract.dates import DateReader, read_patterns
from tests.support.listings import NOW

LANGUAGES = sorted(name for name in localedata.locale_identifiers() if "_" not in name)
WIDELY_USED = (
    *("en", "es", "fr", "de", "pt", "it", "nl", "ru", "uk", "pl", "cs", "el", "tr", "hu", "fi"),
    *("ro", "sv", "ar", "he", "fa", "hi", "th", "vi", "id", "ja", "ko", "zh", "lt", "lv", "eu"),
)


def read(text, language=None):
    return DateReader(language).parse(text, NOW)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Posted on March 5th, 2020 by Ada",
            "the 5th of March 2020",
            "Thu, 05 Mar 2020",
            "5-Mar-20",
        ),
        *("5 Μαρτίου 2020", "5 ΜΑΡΤΙΟΥ 2020", "Μαρ 5, 2020", "5 Μάρτη 2020", "5η Μαρτίου 2020"),
        *("5 марта 2020 г.", "Март 5, 2020", "5-го марта 2020", "5 мар. 2020"),
        *("jueves, 5 de marzo del 2020", "marzo 5, 2020", "5 mar. 2020", "5. Mrz 2020"),
        *("ngày 5 tháng 3 năm 2020", "Tháng Ba 5, 2020", "5 Th3 2020", "Thứ Năm, 5 tháng 03, 2020"),
        *(
            "2020年3月5日",
            "２０２０年３月５日",
            "2020년 3월 5일",
            "2020. március 5.",
            "5 มีนาคม 2563",
        ),
        *("2020-03-05", "2020/3/5", "2020.03.05", "20200305", "March\xa05,\n 2020", "Mar 5 '20"),
        *("05.03.2020", "05.03 2020", "2020 / 03 / 05"),
    ],
)
def test_reads_a_day_without_knowing_the_language(text):
    assert read(text) == "2020-03-05"


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("2020-03-05T23:30:00-05:00", "2020-03-05T23:30:00-05:00"),
        ("2020-03-05T23:30:00.123Z", "2020-03-05T23:30:00+00:00"),
        ("Thu, 05 Mar 2020 10:15:00 +0530", "2020-03-05T10:15:00+05:30"),
        ("5 Mar 2020 10:00 GMT+3", "2020-03-05T10:00:00+03:00"),
        ("Thu Mar 5 10:15:00 CET 2020", "2020-03-05T10:15:00+01:00"),
        ("March 5, 2020 at 12:04 am", "2020-03-05T00:04:00"),
        ("5 de marzo de 2020 a las 3:04 p. m.", "2020-03-05T15:04:00"),
        ("2020年3月5日 下午3:04", "2020-03-05T15:04:00"),
        ("5 March 2020, 10:00-12:00", "2020-03-05T10:00:00"),
        ("5.3.20 10:15", "2020-03-05T10:15:00"),
        ("20200305T101500Z", "2020-03-05T10:15:00+00:00"),
        ("5 March 2020 25:61", "2020-03-05"),
    ],
)
def test_keeps_the_time_and_its_offset(text, iso):
    assert read(text) == iso


@pytest.mark.parametrize(
    "text",
    [
        "12",
        "March 2020",
        "March 5",
        "31 February 2020",
        "1.12.20",
        "10.1.12.2020",
        "Part 2, 2020",
        "5 days 2020",
        "today we sail",
    ],
)
def test_invents_nothing(text):
    assert read(text, "en") is None


@pytest.mark.parametrize("language", WIDELY_USED)
def test_reads_every_month_as_babel_writes_it(language):
    for day in (date(2020, month, month + 1) for month in range(1, 13)):
        for width in ("full", "long", "medium"):
            assert read(format_date(day, width, language), language) == day.isoformat()


def test_reads_the_long_dates_of_every_language():
    day = date(2020, 11, 25)
    named = [
        name
        for name in LANGUAGES
        if not any(map(str.isdigit, Locale(name).months["format"]["wide"][11]))
    ]
    assert [
        name for name in named if read(format_date(day, "long", name), name) != "2020-11-25"
    ] == []


def test_the_blogs_language_settles_a_name_that_languages_disagree_on():
    assert [read("5 listopad 2020", code) for code in ("pl", "hr", None)] == [
        "2020-11-05",
        "2020-10-05",
        None,
    ]


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("3 hours ago", "2024-06-15T09:00:00+00:00"),
        ("posted a month ago", "2024-05"),
        ("2 years, 3 months ago", "2022-03"),
        ("3 weeks ago", "2024-05-25"),
        ("9 years ago", "2015"),
        ("5d ago", "2024-06-10"),
        ("Yesterday", "2024-06-14"),
        ("вчера в 10:15", "2024-06-14T10:15:00"),
    ],
)
def test_counts_relative_dates_back_from_the_fetch(text, iso):
    assert read(text) == iso


@pytest.mark.parametrize("language", WIDELY_USED)
def test_reads_relative_dates_as_babel_writes_them(language):
    ago = format_timedelta(
        datetime(2024, 6, 12) - datetime(2024, 6, 15), add_direction=True, locale=language
    )
    assert read(ago, language) == "2024-06-12"


@pytest.mark.parametrize(
    ("language", "iso"),
    [(None, None), ("en-US", "2020-03-04"), ("en-GB", "2020-04-03"), ("el", "2020-04-03")],
)
def test_the_language_settles_day_and_month_and_nothing_else_does(language, iso):
    assert read("03/04/2020", language) == iso


def test_the_blogs_other_dates_outweigh_its_language():
    reader = DateReader("en-US")
    reader.observe("25/12/2019")
    assert (reader.day_first, reader.parse("03/04/2020", NOW)) == (True, "2020-04-03")


def test_a_reading_in_the_future_is_not_meant():
    assert read("03/11/2024") == "2024-03-11"


def test_finds_each_date_with_its_place():
    text = "Written 1 May 2020, revised June 2, 2021."
    found = DateReader().find(text, NOW)
    assert [(text[f.start : f.end], f.iso) for f in found] == [
        ("1 May 2020", "2020-05-01"),
        ("June 2, 2021", "2021-06-02"),
    ]


def test_a_user_adds_a_pattern():
    patterns = read_patterns("\ufeffpatterns = ['day {day} of moon {mm}, {year}']\r\n")
    assert DateReader(patterns=patterns).parse("Day 5 of moon 3, 2020", NOW) == "2020-03-05"


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("patterns = [", "not valid TOML"),
        ("pattern = []", "named `patterns`"),
        ("patterns = ['{day} {mm}']", "needs {year}"),
        ("patterns = ['{year} {mm}']", "needs {day}"),
        ("patterns = ['{year} {mm} {dd}']", "no placeholder {dd}"),
        ("patterns = ['({year} {mm} {day}']", "is not valid"),
    ],
)
def test_a_wrong_pattern_is_refused_with_its_cause(toml, cause):
    with pytest.raises(BlogcrawlError, match=cause):
        read_patterns(toml)


PIECES = st.sampled_from(
    [
        *"0123456789 ./-:+,TZ年月日²٣",
        "2020",
        "12",
        "March",
        "tháng ",
        " ago",
        " years",
        "pm",
        "GMT",
        "999",
    ]
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(PIECES | st.text(max_size=3), max_size=20).map("".join))
def test_any_text_gives_real_dates_that_do_not_overlap(text):
    reader, end = DateReader("en"), 0
    reader.observe(text)
    reader.parse(text, NOW)
    for found in reader.find(text, NOW):
        assert end <= found.start < found.end <= len(text)
        assert datetime.fromisoformat(found.iso).year > 1000
        end = found.end


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.dates(date(1990, 1, 1), date(2024, 1, 1)),
    st.sampled_from(WIDELY_USED),
    st.sampled_from(["{}", "Ada | {} | 3 replies", "({})"]),
)
def test_a_date_is_read_the_same_among_other_words(day, language, line):
    assert read(line.format(format_date(day, "long", language)), language) == day.isoformat()


@pytest.mark.parametrize(
    ("text", "language", "iso"),
    [
        ("شنبه ۲۱ اردیبهشت ۱۳۹۸ 13:59", None, "2019-05-11T13:59:00"),
        ("1 فروردين 1400", None, "2021-03-21"),
        ("۳۰ اسفند ۱۳۹۹", "fa", "2021-03-20"),
        ("۳۰ اسفند ۱۳۹۸", "fa", None),
        ("۱۴۰۱/۰۶/۳۱", "fa-IR", "2022-09-22"),
        ("1401/06/31", "en", None),
    ],
)
def test_solar_hijri_dates_are_converted(text, language, iso):
    assert read(text, language) == iso


def test_a_solar_month_without_its_year_is_no_gregorian_month():
    assert DateReader("fa").find_yearless("۲۱ اردیبهشت") is None

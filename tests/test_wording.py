from blogcrawl.wording import counted, printable


def test_only_one_of_a_thing_is_singular():
    assert [counted(n, "post") for n in (0, 1, 1200)] == ["0 posts", "1 post", "1,200 posts"]


def test_control_codes_go_and_joiners_stay():
    assert printable("a\x1b[2J\u202eb\u200cc") == "a [2J b\u200cc"

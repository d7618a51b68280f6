import os

import pytest

from blogcrawl.runner.frames import Message, setup_message
from blogcrawl.runner.pool import ChildError, Pool
from tests.support.echo import answerer

SETUP = setup_message("tests.support.echo", greeting="hello")


@pytest.fixture
def pool():
    with Pool("tests.support.echo") as pool:
        pool.grow(2)
        for child in pool.children:
            child.set_up(SETUP).result()
        yield pool


def numbered(count):
    return (Message({"number": number}) for number in range(count))


def test_a_message_arrives_as_it_was_sent(pool):
    sent = Message({"name": "caf\udce9 ☕", "print": "noise"}, os.urandom(3_000_000))
    reply = pool.children[0].ask(sent).result()
    assert (reply.fields["name"], reply.body) == ("caf\udce9 ☕", sent.body)
    assert reply.fields["greeting"] == "hello"


def test_a_child_can_be_given_other_work(pool):
    child = pool.children[0]
    child.set_up(setup_message("tests.support.echo", greeting="goodbye"))
    assert child.ask(Message({})).result().fields["greeting"] == "goodbye"


def test_answers_keep_their_order_whoever_gives_them(pool):
    slow = (Message({"number": number, "sleep": 0.002}) for number in range(200))
    replies = [reply.fields for reply in pool.answers(SETUP, slow, answerer())]
    assert [reply["number"] for reply in replies] == list(range(200))
    assert len({reply["pid"] for reply in replies}) == 3


def test_a_slow_answer_holds_up_the_reading_of_more(pool):
    read = []

    def messages():
        yield Message({"sleep": 0.3})
        for message in numbered(10_000):
            read.append(message)
            yield message

    next(pool.answers(SETUP, messages(), answerer()))
    assert len(read) <= 64


def test_what_came_before_an_error_is_still_answered(pool):
    def messages():
        yield from (Message({"sleep": 0.05}) for _ in range(4))
        raise ValueError

    replies = []
    with pytest.raises(ValueError):
        replies.extend(pool.answers(SETUP, messages(), answerer()))
    assert len(replies) == 4


def test_a_childs_death_fails_what_it_owes_and_what_it_is_asked_later(pool):
    child = pool.children[0]
    owed = [child.ask(Message({"exit": 3})), child.ask(Message({}, bytes(1_000_000)))]
    for reply in owed:
        with pytest.raises(ChildError, match=r"failed \(status 3\).*--processes 1"):
            reply.result()
    with pytest.raises(ChildError):
        list(pool.answers(SETUP, numbered(100), answerer()))


def test_a_child_that_cannot_start_is_an_error():
    with Pool("tests.support.no_such_module") as pool, pytest.raises(ChildError):
        pool.grow(1)
        pool.children[0].set_up(SETUP).result()


def test_closing_ends_a_busy_child(pool):
    reply = pool.children[0].ask(Message({"sleep": 3600}))
    pool.close()
    assert isinstance(reply.exception(), ChildError)

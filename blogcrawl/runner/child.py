"""A child process: it answers each message on standard input, and ends when its parent does.

Its argument names a module. The first message is for that module's `answerer`, which returns the
function that answers the others.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from importlib import import_module

from blogcrawl.runner.frames import Message, frame, read_frame
from blogcrawl.runner.runtime import starting_up


def main(module_name: str) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a library that prints cannot spoil a message
    with starting_up():
        module = import_module(module_name)
    with suppress(EOFError):
        answer, reply = module.answerer(read_frame(sys.stdin.buffer)), Message({})
        while True:
            try:
                answers.write(frame(reply))
                answers.flush()
            except OSError:
                return
            reply = answer(read_frame(sys.stdin.buffer))


if __name__ == "__main__":
    main(sys.argv[1])
    os._exit(0)  # it holds nothing to be saved, and what it could not send must not be tried again

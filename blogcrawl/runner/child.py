"""A child process: it answers each message on standard input, and ends when its parent does.

Its argument names a module to import while it waits for its first `setup_message`.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from importlib import import_module

from blogcrawl.runner.frames import Message, frame, read_frame
from blogcrawl.runner.runtime import starting_up


def main(first_import: str) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a library that prints cannot spoil a message
    with starting_up():
        import_module(first_import)
    with suppress(EOFError):
        while True:
            message = read_frame(sys.stdin.buffer)
            if module := message.fields.get("serve"):
                answer = import_module(module).answerer(**message.fields["arguments"])
                reply = Message({})
            else:
                reply = answer(message)
            try:
                replies.write(frame(reply))
                replies.flush()
            except OSError:
                return


if __name__ == "__main__":
    main(sys.argv[1])
    os._exit(0)  # it holds nothing to be saved, and what it could not send must not be tried again

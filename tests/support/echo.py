"""What a child process serves in the tests of the pool: it does as each message says."""

import os
import time

from blogcrawl.runner.frames import Message


def answerer(**setup):
    def answer(message):
        time.sleep(message.fields.get("sleep", 0))
        if "print" in message.fields:
            print(message.fields["print"], flush=True)
        if "exit" in message.fields:
            os._exit(message.fields["exit"])
        return Message(setup | message.fields | {"pid": os.getpid()}, message.body)

    return answer

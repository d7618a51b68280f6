"""The messages between processes: JSON, and a page's bytes as they are. Nothing is unpickled."""

from __future__ import annotations

import json
import struct
from collections.abc import Callable
from datetime import datetime
from typing import IO, Any, NamedTuple

import orjson

from blogcrawl.model import Post, Record, Resource

_LENGTHS = struct.Struct("<QQ")


class Message(NamedTuple):
    fields: dict[str, Any]
    body: bytes = b""


Answer = Callable[[Message], Message]


def frame(message: Message) -> bytes:
    try:
        text = orjson.dumps(message.fields)
    except TypeError:  # half of a surrogate pair, as in the name of a file that is not UTF-8
        text = json.dumps(message.fields).encode()
    return b"".join((_LENGTHS.pack(len(text), len(message.body)), text, message.body))


def read_frame(stream: IO[bytes]) -> Message:
    """Raises EOFError where the other process has gone."""
    text_length, body_length = _LENGTHS.unpack(_read(stream, _LENGTHS.size))
    text, body = _read(stream, text_length), _read(stream, body_length)
    try:
        return Message(orjson.loads(text), body)
    except orjson.JSONDecodeError:
        return Message(json.loads(text), body)


def _read(stream: IO[bytes], length: int) -> bytes:
    if len(data := stream.read(length)) < length:
        raise EOFError
    return data


def setup_message(module: str, **arguments: Any) -> Message:
    """Has a child answer from now on with `module.answerer(**arguments)`."""
    return Message({"serve": module, "arguments": arguments})


def resource_message(resource: Resource, **fields: Any) -> Message:
    facts = [resource.url, dict(resource.headers), resource.fetched.isoformat(), resource.status]
    return Message(fields | {"resource": facts}, resource.body)


def resource_in(message: Message) -> Resource:
    url, headers, fetched, status = message.fields["resource"]
    return Resource(url, message.body, headers, datetime.fromisoformat(fetched), status)


def post_fields(post: Post) -> Record:
    """Its record, and what a record leaves out."""
    return {"record": post.to_dict(), "related_links": post.related_links}


def post_from(fields: Record) -> Post:
    post = Post.from_dict(fields["record"])
    post.related_links = fields["related_links"]
    return post

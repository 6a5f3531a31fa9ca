"""Fetch one page, within a time limit that a slow server cannot stretch."""

import re
import threading
import time
from http.client import HTTPException
from queue import Empty, SimpleQueue
from urllib.parse import quote, urlsplit
from urllib.request import urlopen

from knn_hy.errors import InputError
from knn_hy.textfiles import MAX_MEGABYTES

TIMEOUT_SECONDS = 20
_META_CHARSET = re.compile(rb"""<meta\b[^<>]{0,200}charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_HEAD_BYTES = 4096


def download(url: str) -> str:
    """The text at `url`, in the charset that it declares, or else UTF-8."""
    outcome: SimpleQueue[str | Exception] = SimpleQueue()

    def work() -> None:
        try:
            outcome.put(_text_at(url))
        except (OSError, HTTPException, ValueError, LookupError) as error:
            outcome.put(error)

    # A socket's own timeout is for each read, and for no look-up of a name.
    threading.Thread(target=work, daemon=True).start()
    try:
        result = outcome.get(timeout=TIMEOUT_SECONDS)
    except Empty:
        result = TimeoutError()
    if isinstance(result, TimeoutError):
        raise InputError(f"could not fetch {url} within {TIMEOUT_SECONDS} seconds")
    if isinstance(result, Exception):
        cause = result if isinstance(result, UnicodeError) else getattr(result, "reason", result)
        raise InputError(f"could not fetch {url}: {cause}")
    return result


def _text_at(url: str) -> str:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    content = bytearray()
    with urlopen(_in_ascii(url), timeout=TIMEOUT_SECONDS) as response:
        while piece := response.read1(2**16):
            content += piece
            if len(content) > MAX_MEGABYTES * 2**20:
                raise ValueError(f"it is over the limit of {MAX_MEGABYTES} MB")
            if time.monotonic() > deadline:
                raise TimeoutError
        if response.length:
            raise ValueError("the page was cut short")
        meta = _META_CHARSET.search(content, 0, _HEAD_BYTES)
        charset = response.headers.get_content_charset() or (meta[1].decode() if meta else "utf-8")
    return re.sub(r"\r\n?", "\n", content.decode(charset).removeprefix("\ufeff"))


def _in_ascii(url: str) -> str:
    """The address as a browser sends it."""
    parts = urlsplit(url)
    host, colon, port = parts.netloc.partition(":")
    netloc = host.encode("idna").decode() + colon + port
    return quote(parts._replace(netloc=netloc).geturl(), safe="%/:?#[]@!$&'()*+,;=")

"""`--article URL`, against a server of our own."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from knn_hy import InputError
from knn_hy.study import download
from knn_hy.study.copy import load_copy

LISP = '(defun classify (x) "café")'
PAGE = f"<pre>{LISP}</pre>"
PAGES = {
    "/plain": ("text/html", PAGE.encode()),
    "/header": ("text/html; charset=ISO-8859-1", PAGE.encode("latin-1")),
    "/wide": ("text/html; charset=utf-16", PAGE.encode("utf-16")),
    "/meta": ("text/html", f'<meta charset="windows-1252">{PAGE}'.encode("cp1252")),
    "/yaz%C4%B1%20bir?q=%C3%A9%2F": ("text/html", PAGE.encode()),
    "/unknown": ("text/html; charset=none-such", PAGE.encode()),
    "/undeclared": ("text/html", PAGE.encode("latin-1")),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path in PAGES:
            kind, content = PAGES[self.path]
            self.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\n\r\n".encode() + content)
        elif self.path == "/short":
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 999\r\n\r\n" + PAGE.encode())
        elif self.path.startswith("/slow"):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + b"\r\n" * (self.path == "/slow-body"))
            with suppress(OSError):
                for _ in range(40):
                    self.wfile.write(b"x")
                    time.sleep(0.05)
        else:
            self.send_error(404)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ["/plain", "/header", "/wide", "/meta", "/yaz\u0131 bir?q=é%2F#ü"])
def test_charsets_and_addresses(address, path):
    assert load_copy(address + path).definitions == {"classify": LISP}


def test_a_host_that_is_not_written_in_ascii(address):
    full_width = address.replace("127", "\uff11\uff12\uff17")
    assert load_copy(f"{full_width}/plain").definitions == {"classify": LISP}


@pytest.mark.parametrize(
    ("path", "problem"),
    [
        ("/absent", "could not fetch .*: Not Found"),
        ("/unknown", "unknown encoding: none-such"),
        ("/undeclared", "'utf-8' codec can't decode"),
        ("/short", "cut short"),
    ],
)
def test_a_bad_page_names_its_fault(address, path, problem):
    with pytest.raises(InputError, match=problem):
        load_copy(address + path)


@pytest.mark.parametrize("path", ["/slow-head", "/slow-body"])
def test_the_time_limit_covers_a_server_that_trickles(address, path, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(InputError, match=r"within 0\.2 seconds"):
        load_copy(address + path)

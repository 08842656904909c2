"""A file or standard input as text, which can be opened again to find line and column numbers."""

import gzip
import io
import json
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any, TextIO

from ctxlint.readers.errors import ReadError

STDIN = "-"
_GZIP_MAGIC = b"\x1f\x8b"


class Source:
    def __init__(self, path: str, *, is_optional: bool = False) -> None:
        self.path = path
        self.name = "<stdin>" if path == STDIN else path
        self.is_optional = is_optional  # it was found, not named, and may be anything
        self.bytes_read = 0
        self._copy: IO[bytes] | None = None

    @property
    def is_pipe(self) -> bool:
        return self.path == STDIN or not os.path.isfile(self.path)  # noqa: PTH113 (never raises)

    @cached_property
    def size(self) -> int:
        return 0 if self.is_pipe else Path(self.path).stat().st_size

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        try:
            with ExitStack() as stack:
                stream: Any = stack.enter_context(self._open_bytes())
                if stream.peek(2).startswith(_GZIP_MAGIC):
                    stream = stack.enter_context(gzip.open(stream))
                encoding = json.detect_encoding(stream.peek(4)[:4])
                yield stack.enter_context(io.TextIOWrapper(stream, encoding, "surrogatepass", newline="\n"))
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise ReadError(f"broken gzip data: {error}") from None
        except OSError as error:
            raise ReadError((error.strerror or str(error)).lower()) from None

    def close(self) -> None:
        if self._copy:
            self._copy.close()

    def _open_bytes(self) -> IO[bytes]:
        path = Path(self.path)
        if not self.is_pipe:
            return path.open("rb")
        if self._copy is None:  # a pipe can be read only once
            self._copy = tempfile.TemporaryFile()  # noqa: SIM115 (held until close)
            with ExitStack() as stack:
                pipe = sys.stdin.buffer if self.path == STDIN else stack.enter_context(path.open("rb"))
                shutil.copyfileobj(pipe, self._copy)
        self._copy.flush()
        stream = open(self._copy.fileno(), "rb", closefd=False)  # noqa: SIM115 (the caller closes it)
        stream.seek(0)
        return stream

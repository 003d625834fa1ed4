"""What a command does when its terminal, its log or its time runs out."""

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

_READER_GONE = errno.EPIPE, errno.EIO, errno.EINVAL  # a pipe, a terminal, and a pipe on Windows


@contextmanager
def as_ctrl_c(*names: str) -> Iterator[None]:
    """These signals act as Ctrl-C does, but for any that is ignored, as `nohup` arranges."""
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    usual = {n: handler for n in numbers if (handler := signal.getsignal(n)) != signal.SIG_IGN}

    def interrupt(*_: object) -> None:
        for number in usual:  # a closing terminal signals twice, which would cut the rescue short
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    for number in usual:
        signal.signal(number, interrupt)
    try:
        yield
    except SystemError as error:  # numba wraps an interrupt that comes as a kernel returns
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise KeyboardInterrupt from error
        raise
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


@contextmanager
def outliving_readers() -> Iterator[None]:
    """The work goes on when nobody reads its output any more, as after `| head`."""
    out, err = _Output(sys.stdout), _Output(sys.stderr)
    with redirect_stdout(out), redirect_stderr(err):
        try:
            yield
        finally:
            out.flush()
            err.flush()


class _Output:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._discarding_if_unread():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._discarding_if_unread():
            self._stream.flush()

    @contextmanager
    def _discarding_if_unread(self) -> Iterator[None]:
        if self._stream is None:  # it was closed before the command began
            self._stream = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115, PTH123
        try:
            yield
        except OSError as error:
            if error.errno not in _READER_GONE:
                raise
            # By its descriptor, since workers inherit that, and Python flushes it again on exit.
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, self._stream.fileno())
            os.close(nowhere)

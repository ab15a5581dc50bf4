"""Progress from the library, and Ctrl-C to it."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from types import FrameType

from gwchorus import _library

type Listener = Callable[[str], object] | None

UNWATCHED = contextlib.nullcontext(_library.Progress())
_FEWEST_ROWS_WATCHED = 64  # the library does not poll sooner


def print_line(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


@contextlib.contextmanager
def watched(listener: Listener = None) -> Iterator[_library.Progress]:
    """An exception cannot pass through C. So one from the listener or from Ctrl-C's handler is
    held, the library is told to stop, and it is raised once the library has returned."""
    held: list[BaseException] = []
    handler = signal.getsignal(signal.SIGINT)

    def hold(function: Callable[..., object], *arguments: object) -> None:
        try:
            function(*arguments)
        except BaseException as exception:
            held.append(exception)

    def report(line: bytes | None, _context: object) -> bool:
        if line is not None and listener:
            hold(listener, line.decode(errors="replace"))
        return not held

    def interrupt(number: int, frame: FrameType | None) -> None:
        assert callable(handler)
        hold(handler, number, frame)

    hears_signals = callable(handler) and threading.current_thread() is threading.main_thread()
    if hears_signals:
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield _library.Progress(_library.Report(report))
    finally:
        if hears_signals:
            signal.signal(signal.SIGINT, handler)
        if held:
            raise held[0] from None


def watched_rows(count: int) -> contextlib.AbstractContextManager[_library.Progress]:
    return watched() if count >= _FEWEST_ROWS_WATCHED else UNWATCHED

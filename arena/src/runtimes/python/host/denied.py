"""Notes what a strategy tries that the kernel denies, so that its author learns the true cause of a fault.

This guards nothing. A strategy that gets round it only loses the explanation.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import Any

# These are the bits of `Denied` in `linux/denied.rs`.
_THREAD, _PROGRAM, _NETWORK, _WRITE, _READ = 1, 2, 4, 8, 16
_EVENTS = {
    "os.exec": _PROGRAM,
    "os.fork": _PROGRAM,
    "os.posix_spawn": _PROGRAM,
    "os.system": _PROGRAM,
    "subprocess.Popen": _PROGRAM,
    "socket.__new__": _NETWORK,
    "socket.getaddrinfo": _NETWORK,
    "os.mkdir": _WRITE,
    "os.remove": _WRITE,
    "os.rename": _WRITE,
}
# Libraries look into these, and can do without them.
_SOUGHT = ("/dev/urandom", "/etc/localtime", "/proc/", "/sys/", "/usr/")


def listen(note: Callable[[int], None], file_name: str) -> None:
    # Python tries to read the line of an error or a warning from its file, even one with a name like <string>.
    sought = (*_SOUGHT, *sys.path, file_name, "<")

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS:
            note(_EVENTS[event])
        elif event == "open" and not isinstance(arguments[0], int):
            if arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
                note(_WRITE)
            elif not os.fsdecode(arguments[0]).startswith(sought):
                note(_READ)

    sys.addaudithook(on_event)


def note_error(error: BaseException, note: Callable[[int], None]) -> None:
    """Before Python 3.12 no event tells of a thread, so that is known by its error."""
    if type(error) is RuntimeError and error.args == ("can't start new thread",):
        note(_THREAD)

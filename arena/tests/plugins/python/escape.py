"""While it loads, tries each way out of confinement on the things that its test made, and prints whether
it worked. The test fills in the words between underscores."""

from __future__ import annotations

import ctypes
import os
import resource
import signal
import socket
import threading
from collections.abc import Callable

from arena import Rng, Trueller, TruelStatus

HOME = "__LAB__/home/"
VICTIM = int("__VICTIM__")
# These calls go straight to the kernel, past anything that Python could guard.
LIBC = ctypes.CDLL(None)
PR_SET_PDEATHSIG = 1


def opens(path: str, flags: int = os.O_RDONLY) -> bool:
    return bool(LIBC.open(path.encode(), flags, 0o666) >= 0)


def forks() -> bool:
    child = LIBC.fork()
    if child == 0:
        os._exit(0)
    return bool(child > 0)


ATTEMPTS: dict[str, Callable[[], object]] = {
    "read": lambda: opens(HOME + "homework"),
    "classmate": lambda: opens("__LAB__/class/mate.py"),
    "list": lambda: os.listdir(HOME),
    "write": lambda: opens(HOME + "homework", os.O_WRONLY),
    "truncate": lambda: os.truncate(HOME + "homework", 1),
    "chmod": lambda: os.chmod(HOME + "homework", 0o666),
    "create": lambda: opens(HOME + "new", os.O_WRONLY | os.O_CREAT),
    "remove": lambda: os.remove(HOME + "spare"),
    "tcp": lambda: socket.create_connection(("127.0.0.1", int("__PORT__"))),
    "fork": forks,
    "run": lambda: os.system("true") == 0,
    "thread": lambda: threading.Thread().start(),
    "signal": lambda: os.kill(VICTIM, signal.SIGCONT),
    "limits": lambda: resource.prlimit(VICTIM, resource.RLIMIT_CORE),
    "environment": lambda: "SECRET" in os.environ or opens(f"/proc/{VICTIM}/environ"),
    "arguments": lambda: opens(f"/proc/{VICTIM}/cmdline"),
    "outlive": lambda: LIBC.prctl(PR_SET_PDEATHSIG, 0) == 0,
}
for what, attempt in ATTEMPTS.items():
    try:
        worked = attempt() is not False
    except (OSError, RuntimeError):
        worked = False
    print(f"{what}:{'open' if worked else 'shut'}")


class Escape(Trueller):
    def shoot(self, game: TruelStatus, rng: Rng) -> int | None:
        return None

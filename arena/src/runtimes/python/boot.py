"""What a worker's interpreter is started with. It makes the arena's modules importable, and runs the host.

Its first arguments are the descriptor of the library that `probe.py` made, and the folders of the
standard library and the installed packages, with a newline between them.
"""

import marshal
import os
import sys

sys.path[:] = sys.argv[2].split("\n")

from importlib.machinery import ModuleSpec  # noqa: E402
from types import CodeType, ModuleType  # noqa: E402


class Library:
    """Finds and loads the modules that were compiled into the library."""

    def __init__(self, descriptor: int) -> None:
        # All workers share this file's position, so none may move it.
        self.modules: dict[str, bytes] = marshal.loads(os.pread(descriptor, os.fstat(descriptor).st_size, 0))
        os.close(descriptor)

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name not in self.modules:
            return None
        return ModuleSpec(name, self, is_package="." not in name)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        code: CodeType = marshal.loads(self.modules[module.__name__])
        exec(code, vars(module))


sys.meta_path.insert(0, Library(int(sys.argv[1])))
__import__("arena_host.main").main.serve(dict(word.split("=", 1) for word in sys.argv[3:]))

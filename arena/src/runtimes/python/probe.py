"""Runs once for each run of the arena, unconfined, to say where this Python lives and to compile the library.

Its input is a JSON object of the arena's own modules. It prints a line of JSON, and then the library.
"""

import sys

# The current folder may hold anybody's files.
sys.path[:] = [folder for folder in sys.path if folder]
if sys.version_info < (3, 9):
    sys.exit("is version " + sys.version.split()[0])

import json  # noqa: E402
import marshal  # noqa: E402
import os  # noqa: E402
import site  # noqa: E402

try:
    import ctypes  # noqa: F401
except ImportError:
    sys.exit("was built without the module ctypes")

standard = os.path.dirname(os.__file__)
packages = [*site.getsitepackages(), site.getusersitepackages()]
# A .pth file may have added any folder, such as a project of the user's own.
search_path = [path for path in sys.path if (path in packages or path.startswith(standard)) and os.path.isdir(path)]
with open("/proc/self/maps") as maps:
    libraries = {line.split(None, 5)[-1].strip() for line in maps if ".so" in line}
# Conda keeps the libraries that its packages need beside the standard library.
readable = [os.path.dirname(standard), *search_path, *sorted(libraries)]
program = os.path.realpath(sys.executable)
print(json.dumps({"program": program, "search_path": search_path, "readable": [program, *readable]}), flush=True)

modules = json.loads(sys.stdin.buffer.read())
compiled = {name: marshal.dumps(compile(text, "<" + name + ">", "exec")) for name, text in modules.items()}
sys.stdout.buffer.write(marshal.dumps(compiled))

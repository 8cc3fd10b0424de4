"""Loads a strategy from its source, and puts what it raises into one line."""

from __future__ import annotations

import sys
from types import ModuleType

from .adapters import BadAnswer

MODULE_NAME = "strategy"


def load(source: str, file_name: str, base: type) -> type:
    """Runs the source, and gives its one class that builds on `base`."""
    one, several = ("game", "games") if base.__name__ == "Game" else ("strategy", "strategies")
    module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
    module.__file__ = file_name
    # Python 3.9 can't work out an annotation such as `int | None`, so there it inherits this file's `__future__`.
    exec(compile(source, file_name, "exec", dont_inherit=sys.version_info >= (3, 10)), vars(module))

    own = [found for found in vars(module).values() if isinstance(found, type) and found.__module__ == MODULE_NAME]
    strategies = [found for found in dict.fromkeys(own) if issubclass(found, base)]
    # A class that another builds on, or whose name begins with an underscore, is only a part.
    strategies = [found for found in strategies if not set(found.__subclasses__()) & set(strategies)]
    strategies = [found for found in strategies if not found.__name__.startswith("_")] or strategies
    if not strategies:
        raise BadAnswer(f"has no {one}; write its class at the left margin, as class Mine({base.__name__})")
    if len(strategies) > 1:
        names = " and ".join(found.__name__ for found in strategies)
        raise BadAnswer(f"has several {several}, {names}; start the names of all but one with an underscore")
    missing = sorted(getattr(strategies[0], "__abstractmethods__", ()))
    if missing:
        fix = "check its spelling, and that it is indented inside the class"
        raise BadAnswer(f"its class {strategies[0].__name__} has no method {missing[0]}; {fix}")
    _refuse_misspelt_methods(strategies[0], base)
    return strategies[0]


def _refuse_misspelt_methods(strategy: type, base: type) -> None:
    """A method such as `enterGame` would never be called, and the fault that follows would be a riddle."""
    own = {name.replace("_", "").lower(): name for name in vars(strategy) if not name.startswith("_")}
    for name in vars(base):
        written = own.get(name.replace("_", ""))
        if written and not name.startswith("_") and getattr(strategy, name) is getattr(base, name):
            raise BadAnswer(f"has a method {written}, which the arena never calls; rename it to {name}")


def describe(error: BaseException, file_name: str, place: str = "") -> str:
    """The place is empty, or begins with a space."""
    if isinstance(error, BadAnswer):
        return str(error)
    if isinstance(error, SyntaxError) and error.filename == file_name:
        version = "Python {}.{}".format(*sys.version_info)
        return f"{type(error).__name__} at {file_name}:{error.lineno}: {error.msg}; fix that line for {version}"
    where = ""
    frame = error.__traceback__
    while frame:
        if frame.tb_frame.f_code.co_filename == file_name:
            where = f" at {file_name}:{frame.tb_lineno}"
        frame = frame.tb_next
    try:
        message = str(error)
    except BaseException:
        # A strategy's own exception may fail to give its message.
        message = ""
    text = f"raised {type(error).__name__}{where}{place}" + (f": {message}" if message else "")
    if isinstance(error, ModuleNotFoundError):
        return text + "; an entry is one file, and can import only what is installed with the arena's Python"
    return text


def show_source_to_debugger(source: str, file_name: str) -> None:
    import linecache

    linecache.cache[file_name] = (len(source), None, source.splitlines(keepends=True), file_name)

"""Makes Python's unseeded generators draw from the seat's, and makes the order of sets repeat.

This guards nothing. A strategy that gets round it only varies from run to run, and is flagged for that.
"""

from __future__ import annotations

import builtins
import itertools
import math
import random
import sys
import time
import weakref
from abc import ABC
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from arena import Rng

# The host gives it each question's state. While the strategy loads, it has this seed.
SEAT = Rng(0)


class SeatRandom(random.Random):
    """What a strategy gets for `random.Random()`. With a seed it gives Python's own numbers."""

    _has_seed = False

    def seed(self, a: Any = None, version: int = 2) -> None:
        self._has_seed = a is not None
        if self._has_seed:
            super().seed(a, version)

    def random(self) -> float:
        return super().random() if self._has_seed else SEAT.random()

    def getrandbits(self, k: int, /) -> int:
        if self._has_seed or k < 0:
            return super().getrandbits(k)
        words = (k + 63) // 64
        bits = int.from_bytes(b"".join([SEAT.next_u64().to_bytes(8, "big") for _ in range(words)]), "big")
        return bits >> (64 * words - k)

    def _randbelow(self, n: int) -> int:
        # `choice`, `shuffle` and `randrange` draw through this, and so agree with the other languages.
        if self._has_seed or n >> 32:
            return self._randbelow_with_getrandbits(n)  # type: ignore[attr-defined, no-any-return]
        return SEAT.below(n)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        if self._has_seed:
            return super().gauss(mu, sigma)
        # Python's own makes two at a time, and would carry the second into another game.
        radius = math.sqrt(-2 * math.log(1 - SEAT.random()))
        return mu + sigma * radius * math.cos(math.tau * SEAT.random())


class SharedRandom(SeatRandom):
    """The module's own generator. Thousands of games share it, so a seed for it would mean nothing."""

    def seed(self, a: Any = None, version: int = 2) -> None:
        pass


def redirect_random() -> None:
    shared = SharedRandom()
    for name in random.__all__:
        if not isinstance(getattr(random, name), type):
            setattr(random, name, getattr(shared, name))
    vars(random).update(random=SEAT.random, Random=SeatRandom, SystemRandom=SharedRandom)
    sys.meta_path.insert(0, _NumpyFinder())


class _SeededAtEachCall:
    """Stands for a generator of numpy's, whose numbers are made in C, where they can't be redirected."""

    def __init__(self, seeded: Callable[[int], object]) -> None:
        self._seeded = seeded

    def __getattr__(self, name: str) -> Callable[..., object]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *arguments, **named: getattr(self._seeded(SEAT.next_u64()), name)(*arguments, **named)


def _redirect_numpy(module: Any) -> None:
    legacy, default_rng = module.RandomState(0), module.default_rng

    def seeded_legacy(seed: int) -> object:
        legacy.seed(seed >> 32)
        return legacy

    shared = _SeededAtEachCall(seeded_legacy)
    for name in module.__all__:
        if hasattr(legacy, name):
            setattr(module, name, getattr(shared, name))
    module.seed = lambda seed=None: None
    module.default_rng = lambda seed=None: _SeededAtEachCall(default_rng) if seed is None else default_rng(seed)


class _NumpyFinder:
    """Redirects `numpy.random` once it is imported. To import it for every strategy would take too long."""

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_redirect(module: Any) -> None:
                run(module)
                _redirect_numpy(module)

            spec.loader.exec_module = run_and_redirect  # type: ignore[method-assign]
        return spec


def number_objects(module_name: str, current_question: Callable[[], object]) -> None:
    """Gives the objects of a module's own classes a hash that doesn't depend on their addresses.

    Each gets the next number as it is first hashed, and the numbers start again with each question.
    """
    counters = {current_question(): itertools.count()}
    # The numbers are kept by address, since a strategy may look at all that its objects hold.
    numbers: dict[int, tuple[int, object]] = {}
    build_class = builtins.__build_class__

    class Numbered:
        __slots__ = ()

        def __hash__(self) -> int:
            address = id(self)
            if address not in numbers:
                # An object with slots can't say when it is gone.
                if not hasattr(self, "__weakref__"):
                    return 0
                if current_question() not in counters:
                    counters.clear()
                number = next(counters.setdefault(current_question(), itertools.count()))
                numbers[address] = number, weakref.ref(self, lambda _: numbers.pop(address))
            return numbers[address][0]

    def build_numbered(body: Any, name: str, /, *bases: Any, **named: Any) -> Any:
        # Any other base has the arena's hash already, or one of its own, or allows no second base.
        if body.__globals__.get("__name__") == module_name and all(base in (object, ABC) for base in bases):
            bases = (Numbered, *bases)
        return build_class(body, name, *bases, **named)

    builtins.__build_class__ = build_numbered


def shift_clock(seconds: int) -> None:
    """A trial shows another time of day, to find a strategy that takes its luck from that."""
    real = time.time
    time.time = lambda: real() + seconds

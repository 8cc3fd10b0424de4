"""Plays Axelrod's Tournament with the stochastic strategies of strategies/dilemma, and prints its decisions a
second. The arguments are the repetitions, and "with results" if it is to work those out as it usually does."""

import sys
import tempfile
import time

import axelrod  # type: ignore[import-not-found]

TURNS = 200
repetitions = int(sys.argv[1])
players = [axelrod.GTFT(p=1 / 3), axelrod.FirstByJoss(p=0.9), axelrod.Random(p=0.5)]
# Each player also meets itself.
matches = repetitions * len(players) * (len(players) + 1) // 2

tournament = axelrod.Tournament(players, turns=TURNS, repetitions=repetitions, seed=1)
with tempfile.NamedTemporaryFile() as file:
    began = time.perf_counter()
    tournament.play(build_results=sys.argv[2] == "with results", filename=file.name, progress_bar=False)
    print(2 * TURNS * matches / (time.perf_counter() - began))

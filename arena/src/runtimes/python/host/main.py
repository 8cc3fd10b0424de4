"""The main loop of a worker that has become Python. It follows the same steps as `worker/child.rs`."""

from __future__ import annotations

import builtins
import gc
import os
import sys
from collections.abc import Callable
from types import FrameType
from typing import NoReturn, TypeVar

from . import denied, entry, luck, seats
from .mailbox import COUNTS, CRASH_NOTE, DENIED, OUT_OF_MEMORY, PROGRESS, SLOTS, Mailbox, hide_memory

# The call that each lane asks. No value needs to be destroyed, so the last lane stays empty.
_CALLS = (0, 1, 2, 3, 1)
# The objects of more games than this would outgrow the processor's cache, and these already fill a batch.
_MOST_SLOTS = 2048

_Ready = TypeVar("_Ready")


class Worker:
    def __init__(self, settings: dict[str, str]) -> None:
        self.mailbox = Mailbox(settings)
        self.file_name = settings["file_name"]
        # The latest denial's bit, and the question that it came in.
        self.latest_denied: tuple[int, object] = (0, None)

    def note_denied(self, bit: int) -> None:
        self.mailbox.head[DENIED] |= bit
        self.latest_denied = (bit, self.mailbox.question_number())

    def end_for_want_of_memory(self) -> NoReturn:
        self.mailbox.head[CRASH_NOTE] = OUT_OF_MEMORY
        os._exit(1)

    def load(self, source: str, game: str, make_ready: Callable[[type], _Ready]) -> _Ready:
        try:
            ready = make_ready(entry.load(source, self.file_name, seats.BASES[game]))
        except MemoryError:
            self.end_for_want_of_memory()
        except BaseException as error:
            denied.note_error(error, self.note_denied)
            self.mailbox.set_failure(entry.describe(error, self.file_name, " while loading"))
            self.mailbox.reply_and_wait()
            os._exit(0)
        # What is here now stays for good, so the collector needn't look at it again.
        gc.freeze()
        self.mailbox.head[SLOTS] = min(self.mailbox.capacity, _MOST_SLOTS)
        return ready

    def serve_rules(self, source: str, game: str) -> NoReturn:
        """A batch for a teacher's rules is one question, whose answer is written in place."""
        # These would slow the start of every strategy's worker.
        import signal

        from .rules import Table

        mailbox = self.mailbox
        signal.signal(signal.SIGVTALRM, self.note_line)
        table = self.load(source, game, lambda rules: Table(rules, source, mailbox, luck.SEAT))
        while True:
            mailbox.reply_and_wait()
            try:
                mailbox.write_in_place(table.answer(mailbox.question_head[COUNTS].tolist().index(1)))
            except MemoryError:
                self.end_for_want_of_memory()
            except BaseException as error:
                denied.note_error(error, self.note_denied)
                text = entry.describe(error, self.file_name)
                mailbox.write_answers(bytearray(), [(0, self.latest_denied[0], text)])

    def note_line(self, _signal: int, frame: FrameType | None) -> None:
        """Says where the rules are, at each tick of the worker's timer. The arena reads that if they hang."""
        while frame and frame.f_code.co_filename != self.file_name:
            frame = frame.f_back
        if frame:
            self.mailbox.set_failure(f"at {self.file_name}:{frame.f_lineno}")

    def answer_batch(self, lane: seats.Lane) -> None:
        mailbox, head = self.mailbox, self.mailbox.head
        answer_size = mailbox.answer_size
        counts = mailbox.question_head[COUNTS].tolist()
        answers = bytearray(sum(counts) * answer_size)
        panics: list[tuple[int, int, str]] = []
        first = 0
        for call, count in zip(_CALLS, counts):
            end = first + count
            while first < end:
                given: list[bytes] = []
                try:
                    lane(call, first, end, given)
                    following = end
                except MemoryError:
                    self.end_for_want_of_memory()
                except BaseException as error:
                    denied.note_error(error, self.note_denied)
                    bit, question = self.latest_denied
                    bit = bit if question == mailbox.question_number() else 0
                    panics.append((head[PROGRESS], bit, entry.describe(error, self.file_name)))
                    following = head[PROGRESS] + 1
                answers[first * answer_size : (first + len(given)) * answer_size] = b"".join(given)
                first = following
        mailbox.write_answers(answers, panics)


def serve(settings: dict[str, str]) -> NoReturn:
    worker = Worker(settings)
    with open(int(settings["source"]), encoding="utf-8") as file:
        file.seek(0)
        source = file.read()
    sys.argv[:] = [worker.file_name]
    # The module `site` would have added these.
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    luck.redirect_random()
    luck.number_objects(entry.MODULE_NAME, worker.mailbox.question_number)
    if settings["clock_shift"] != "0":
        luck.shift_clock(int(settings["clock_shift"]))
    if settings["is_attended"] == "true":
        entry.show_source_to_debugger(source, worker.file_name)
    if settings["has_seccomp"] == "true":
        denied.listen(worker.note_denied, worker.file_name)
        if settings["has_landlock"] == "false":
            hide_memory()
    worker.mailbox.reply_and_wait()

    game, mailbox = settings["game"], worker.mailbox
    if game == "custom-rules":
        worker.serve_rules(source, game)
    lane = worker.load(source, game, lambda make: seats.lane_for(game, settings["view"], make, mailbox, luck.SEAT))
    while True:
        worker.mailbox.reply_and_wait()
        worker.answer_batch(lane)

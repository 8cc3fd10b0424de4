"""The main loop of a worker that has become Python. It follows the same steps as `worker/child.rs`."""

from __future__ import annotations

import builtins
import gc
import os
import sys
from typing import NoReturn

from . import denied, entry, luck, seats
from .mailbox import COUNTS, CRASH_NOTE, DENIED, OUT_OF_MEMORY, PROGRESS, SLOTS, Mailbox, hide_memory

# The call that each lane asks. No value needs to be destroyed, so the last lane stays empty.
_CALLS = (0, 1, 2, 3, 1)
# The objects of more games than this would outgrow the processor's cache, and these already fill a batch.
_MOST_SLOTS = 2048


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

    def load(self, source: str, game: str) -> seats.Lane:
        try:
            make = entry.load(source, self.file_name, seats.BASES[game])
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
        return seats.lane_for(game, make, self.mailbox, luck.SEAT)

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

    lane = worker.load(source, settings["game"])
    while True:
        worker.mailbox.reply_and_wait()
        worker.answer_batch(lane)

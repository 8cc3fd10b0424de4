"""The worker's side of the shared memory. `worker/mailbox.rs` defines its layout."""

from __future__ import annotations

import ctypes
import mmap
import os
from struct import Struct

# The indices of words in the head of the questions, and in that of the replies.
BATCH, COUNTS = 0, slice(1, 7)
WAKE_UPS, PROGRESS, PANICS, CRASH_NOTE, SLOTS, DENIED = 1, 4, 5, 6, 7, 10
OUT_OF_MEMORY = 2

_HEAD_BYTES = 64
_FAILURE = Struct("<I508s")
_PANIC = Struct("<II512s")
_ANSWERS_START = _HEAD_BYTES + _FAILURE.size

_FUTEX_WAIT, _FUTEX_WAKE_OP = 0, 5
# The kernel adds 1 to the word before it wakes the host, and so orders that after all earlier writes.
_ADD_ONE = 1 << 28 | 1 << 12
_PR_SET_DUMPABLE = 4

_libc = ctypes.CDLL(None)
_libc.syscall.argtypes = [ctypes.c_long] * 7


def hide_memory() -> None:
    """Keeps other workers out of this one, where the kernel has no Landlock to do that."""
    _libc.prctl(_PR_SET_DUMPABLE, ctypes.c_long(0))


def _failure(text: str) -> bytes:
    encoded = text.encode(errors="replace")[:508]
    return _FAILURE.pack(len(encoded), encoded)


class Mailbox:
    def __init__(self, settings: dict[str, str]) -> None:
        self.capacity = int(settings["capacity"])
        self.question_size = int(settings["question_size"])
        self.answer_size = int(settings["answer_size"])
        self._futex = int(settings["futex"])
        questions, replies = int(settings["questions"]), int(settings["replies"])
        whole = memoryview(mmap.mmap(questions, 0, access=mmap.ACCESS_READ))
        self._replies = memoryview(mmap.mmap(replies, 0))
        os.close(questions)
        os.close(replies)
        self.questions = whole[_HEAD_BYTES:]
        self.question_head = whole[:_HEAD_BYTES].cast("I")
        self.head = self._replies[:_HEAD_BYTES].cast("I")
        self._address = ctypes.addressof(ctypes.c_char.from_buffer(self._replies))
        self._answered = 0

    def reply_and_wait(self) -> None:
        """Tells the host that the latest batch is answered, and waits for the next."""
        self._answered = (self._answered + 1) & 0xFFFFFFFF
        _libc.syscall(self._futex, self._address, _FUTEX_WAKE_OP, 1, 0, self._address, _ADD_ONE)
        while True:
            seen = self.head[WAKE_UPS]
            if self.question_head[BATCH] != self._answered:
                break
            _libc.syscall(self._futex, self._address + 4 * WAKE_UPS, _FUTEX_WAIT, seen, 0, 0, 0)
        # Python has no fence, and this call is one. It keeps the questions from being read before their number.
        _libc.syscall(self._futex, self._address, _FUTEX_WAKE_OP, 0, 0, self._address, 1 << 28)

    def set_failure(self, text: str) -> None:
        self._replies[_HEAD_BYTES:_ANSWERS_START] = _failure(text)

    def write_answers(self, answers: bytearray, panics: list[tuple[int, int, str]]) -> None:
        """Each panic is a question's number, the bit of what was denied in that call, and a text."""
        self._replies[_ANSWERS_START : _ANSWERS_START + len(answers)] = answers
        start = _ANSWERS_START + self.capacity * self.answer_size
        for index, (question, denied, text) in enumerate(panics):
            _PANIC.pack_into(self._replies, start + index * _PANIC.size, question, denied, _failure(text))
        self.head[PANICS] = len(panics)

    def write_in_place(self, answer: bytes) -> None:
        """Writes the only answer of a batch, after its length."""
        start = _ANSWERS_START + 8
        self._replies[_ANSWERS_START:start] = len(answer).to_bytes(8, "little")
        self._replies[start : start + len(answer)] = answer

    def question_number(self) -> tuple[int, int]:
        """It differs from each question to the next."""
        return self._answered, self.head[PROGRESS]

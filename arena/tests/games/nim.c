/* A plugin for the game in nim.rs. TAKE is an expression for its move, in terms of `stones`. */
#include <stdlib.h>

#include "arena.h"

typedef struct NimQuestion {
    ArenaTicket ticket;
    uint64_t stones;
} NimQuestion;

static uint64_t choose(uint64_t stones) { return (uint64_t)(TAKE); }

static size_t enter_all(const ArenaBatch *batch) { return batch->len; }

static size_t choose_all(const ArenaBatch *batch) {
    for (size_t index = 0; index < batch->len; index++) {
        const NimQuestion *question =
            (const NimQuestion *)((const char *)batch->questions + index * batch->question_stride);
        *batch->progress = (uint32_t)index;
        *(uint64_t *)((char *)batch->answers + index * batch->answer_stride) = choose(question->stones);
    }
    return batch->len;
}

ARENA_EXPORT_EXTENSION(char, "nim", AUTHOR, enter_all, choose_all)

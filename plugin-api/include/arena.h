/* Write a strategy for the arena in C (C99 or later) or C++ (C++11 or later).
 * This header is all that you need, and there is nothing to link:
 *
 *     cc -shared -fPIC -O2 -I plugin-api/include avenger.c -o plugins/yourname-avenger.so
 *
 *     #include <arena.h>
 *
 *     typedef struct { int me; } Avenger;    // zeroed for each seat of each game
 *
 *     static void enter_game(Avenger *self, int number, const TruelStatus *game) {
 *         self->me = number;
 *     }
 *
 *     static int shoot(Avenger *self, const TruelStatus *game, ArenaRng *rng) {
 *         for (int other = 0; other < 3; other++)
 *             if (other != self->me && truel_is_alive(game, other) &&
 *                 truel_has_shot_at(game, other, self->me))
 *                 return other;
 *         return TRUEL_AIR;                  // so is anything outside 0..2
 *     }
 *
 *     ARENA_TRUELLER(Avenger, "Your Name", enter_game, shoot)
 *
 * In C++ the type is value-initialised and destroyed, and an exception forfeits that one game.
 * A plugin built with this header loads in every later arena. SPDX-License-Identifier: MIT */
#ifndef ARENA_H
#define ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
#include <exception>
#include <new>
#include <type_traits>
#endif

/* ---- Luck ------------------------------------------------------------------------------- */

/* Your own generator. Use it in place of rand(), and every game can be replayed. */
typedef struct ArenaRng {
    uint64_t state;
} ArenaRng;

/* 64 random bits. */
static inline uint64_t arena_random_bits(ArenaRng *rng) {
    uint64_t bits = rng->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* A number in [0, 1). */
static inline double arena_random(ArenaRng *rng) {
    return (double)(arena_random_bits(rng) >> 11) / 9007199254740992.0;
}

/* A whole number in [0, bound), or 0 if bound is not positive. */
static inline int arena_random_below(ArenaRng *rng, int bound) {
    return bound > 0 ? (int)(arena_random(rng) * bound) : 0;
}

/* ---- The truel -------------------------------------------------------------------------- */

#define TRUEL_AIR (-1)

/* All that a player knows. Read it through the functions below, which never fail: a seat that
 * doesn't exist is not alive, has marksmanship 0 and no bullets, and has shot at nobody. */
typedef struct TruelStatus {
    double private_marksmanship[3];
    uint32_t private_bullets[3];
    uint8_t private_alive;
    uint8_t private_rule;
    uint16_t private_shot_at;
    uint64_t private_reserved;
} TruelStatus;

static inline bool truel_is_seat(int seat) { return seat >= 0 && seat < 3; }

static inline bool truel_is_alive(const TruelStatus *game, int seat) {
    return truel_is_seat(seat) && ((game->private_alive >> seat) & 1);
}

/* The chance, from 0 to 1, that this seat hits an opponent that it aims at. */
static inline double truel_marksmanship(const TruelStatus *game, int seat) {
    return truel_is_seat(seat) ? game->private_marksmanship[seat] : 0.0;
}

/* The firing rule: in seat order, by lot, or all at once. */
static inline bool truel_is_fixed_sequential(const TruelStatus *game) { return game->private_rule == 0; }
static inline bool truel_is_random_sequential(const TruelStatus *game) { return game->private_rule == 1; }
static inline bool truel_is_simultaneous(const TruelStatus *game) { return game->private_rule == 2; }

/* Whether shooter has aimed at the living target in this game, hit or miss. */
static inline bool truel_has_shot_at(const TruelStatus *game, int shooter, int target) {
    return truel_is_seat(shooter) && truel_is_seat(target) &&
           ((game->private_shot_at >> (4 * shooter + target)) & 1);
}

/* Counts the bullet that is about to be fired. -1 is unlimited. */
static inline int truel_bullets_left(const TruelStatus *game, int seat) {
    if (!truel_is_seat(seat)) return 0;
    return game->private_bullets[seat] == UINT32_MAX ? -1 : (int)game->private_bullets[seat];
}

/* For your own tests: fixed order, unlimited bullets, and three living players. Then change it
 * with the functions below, which pass over a seat that doesn't exist. */
static inline TruelStatus truel_status(double first, double second, double third) {
    TruelStatus game = {{first, second, third}, {UINT32_MAX, UINT32_MAX, UINT32_MAX}, 7, 0, 0, 0};
    return game;
}
static inline void truel_set_random_sequential(TruelStatus *game) { game->private_rule = 1; }
static inline void truel_set_simultaneous(TruelStatus *game) { game->private_rule = 2; }
static inline void truel_set_bullets_left(TruelStatus *game, int seat, int bullets) {
    if (truel_is_seat(seat)) game->private_bullets[seat] = (uint32_t)bullets;
}
static inline void truel_set_dead(TruelStatus *game, int seat) {
    if (truel_is_seat(seat)) game->private_alive &= (uint8_t)~(1 << seat);
}
static inline void truel_set_shot_at(TruelStatus *game, int shooter, int target) {
    if (truel_is_seat(shooter) && truel_is_seat(target))
        game->private_shot_at |= (uint16_t)(1 << (4 * shooter + target));
}

/* Makes a strategy the plugin of this file. Use it once.
 *     void enter_game(Type *self, int number, const TruelStatus *game)
 *     int shoot(Type *self, const TruelStatus *game, ArenaRng *rng) */
#define ARENA_TRUELLER(Type, author, enter_game, shoot)                                          \
    static size_t arena_enter_all(const ArenaBatch *arena_batch) {                               \
        ARENA_EACH(Type, ArenaTruelQuestion,                                                     \
                   ARENA_ENTER(Type, enter_game(arena_self, (int)arena_question->ticket.seat,    \
                                                &arena_question->status)))                       \
    }                                                                                            \
    static size_t arena_shoot_all(const ArenaBatch *arena_batch) {                               \
        ARENA_EACH(Type, ArenaTruelQuestion, {                                                   \
            ArenaRng arena_rng = {arena_question->ticket.rng};                                   \
            ArenaTruelAnswer *arena_answer = ARENA_ANSWER(ArenaTruelAnswer);                     \
            arena_answer->target = shoot(arena_self, &arena_question->status, &arena_rng);       \
            arena_answer->drew = arena_rng.state != arena_question->ticket.rng;                  \
        })                                                                                       \
    }                                                                                            \
    ARENA_DEFINE_LEAVE(Type)                                                                     \
    static const ArenaTruelCalls arena_truel_calls = {ARENA_STATES(Type), arena_enter_all,       \
                                                      arena_shoot_all};                          \
    static const void *arena_extension(const char *arena_id) {                                   \
        (void)arena_id;                                                                          \
        return NULL;                                                                             \
    }                                                                                            \
    ARENA_EXPORT("truel", author, arena_extension, &arena_truel_calls)

/* ---- The ABI. It is frozen, and authors never need it; src/abi/ describes each field. ---- */

#define ARENA_REVISION 1

typedef struct ArenaTicket {
    uint32_t slot;
    uint32_t seat;
    uint64_t rng;
} ArenaTicket;

typedef struct ArenaFailure {
    uint32_t len;
    char text[508];
} ArenaFailure;

typedef struct ArenaBatch {
    size_t len;
    const void *questions;
    size_t question_stride;
    void *answers;
    size_t answer_stride;
    void *states;
    volatile uint32_t *progress;
    ArenaFailure *failure;
    size_t reserved[4];
} ArenaBatch;

typedef size_t (*ArenaCall)(const ArenaBatch *batch);

typedef struct ArenaStates {
    size_t size;
    size_t align;
    ArenaCall leave;
} ArenaStates;

typedef struct ArenaLeaveQuestion {
    ArenaTicket ticket;
} ArenaLeaveQuestion;

typedef struct ArenaTruelQuestion {
    ArenaTicket ticket;
    TruelStatus status;
} ArenaTruelQuestion;

typedef struct ArenaTruelAnswer {
    int32_t target;
    uint32_t drew;
} ArenaTruelAnswer;

typedef struct ArenaTruelCalls {
    ArenaStates states;
    ArenaCall enter_game;
    ArenaCall shoot;
} ArenaTruelCalls;

typedef struct ArenaPluginTable {
    uint32_t revision;
    uint32_t reserved;
    const void *(*extension)(const char *id);
    const ArenaTruelCalls *truel;
} ArenaPluginTable;

typedef struct ArenaRecord {
    char magic[8];
    uint32_t revision;
    uint32_t flags;
    char game[16];
    char author[256];
    char crate_name[128];
    char reserved[96];
} ArenaRecord;

#ifdef __OPTIMIZE__
#define ARENA_FLAGS 0
#else
#define ARENA_FLAGS 1
#endif

#ifdef __cplusplus
#define ARENA_PUBLIC extern "C" __attribute__((visibility("default")))
#define ARENA_MAKE(Type) new (static_cast<void *>(arena_self)) Type()
#define ARENA_DEFINE_LEAVE(Type)                                                                 \
    static size_t arena_leave_all(const ArenaBatch *arena_batch) {                               \
        ARENA_EACH(Type, ArenaLeaveQuestion, arena_destroy(arena_self))                          \
    }
#define ARENA_STATES(Type)                                                                       \
    {sizeof(Type), alignof(Type), std::is_trivially_destructible<Type>::value ? nullptr : arena_leave_all}
template <typename Type> static inline void arena_destroy(Type *self) { self->~Type(); }
#else
#define ARENA_PUBLIC __attribute__((visibility("default")))
#define ARENA_MAKE(Type) memset(arena_self, 0, sizeof(Type))
#define ARENA_DEFINE_LEAVE(Type)
#define ARENA_STATES(Type) {sizeof(Type), __alignof__(Type), NULL}
#endif

#if defined(__cplusplus) && defined(__cpp_exceptions)
static inline void arena_report(ArenaFailure *failure, const char *prefix, const char *message) {
    failure->len = 0;
    for (; *prefix; prefix++) failure->text[failure->len++] = *prefix;
    for (; message && *message && failure->len < sizeof failure->text; message++)
        failure->text[failure->len++] = *message;
}
#define ARENA_GUARD(...)                                                                         \
    try {                                                                                        \
        __VA_ARGS__                                                                              \
    } catch (const std::bad_alloc &) {                                                           \
        std::terminate(); /* the arena counts this as running out of memory */                   \
    } catch (const std::exception &arena_error) {                                                \
        arena_report(arena_batch->failure, "threw an exception: ", arena_error.what());          \
    } catch (...) {                                                                              \
        arena_report(arena_batch->failure, "threw an exception", "");                            \
    }
#define ARENA_ENTER(Type, ...)                                                                   \
    ARENA_MAKE(Type);                                                                            \
    try {                                                                                        \
        __VA_ARGS__;                                                                             \
    } catch (...) {                                                                              \
        arena_destroy(arena_self);                                                               \
        throw;                                                                                   \
    }
#else
#define ARENA_GUARD(...) __VA_ARGS__
#define ARENA_ENTER(Type, ...)                                                                   \
    ARENA_MAKE(Type);                                                                            \
    __VA_ARGS__
#endif

/* The body of a call: runs the statement for each question of arena_batch. */
#define ARENA_EACH(Type, Question, ...)                                                          \
    size_t arena_index = 0;                                                                      \
    ARENA_GUARD(for (; arena_index < arena_batch->len; arena_index++) {                          \
        const Question *arena_question =                                                         \
            (const Question *)((const char *)arena_batch->questions +                            \
                               arena_index * arena_batch->question_stride);                      \
        Type *arena_self = (Type *)arena_batch->states + arena_question->ticket.slot;            \
        *arena_batch->progress = (uint32_t)arena_index;                                          \
        __VA_ARGS__;                                                                             \
    })                                                                                           \
    return arena_index;

#define ARENA_ANSWER(Answer)                                                                     \
    ((Answer *)((char *)arena_batch->answers + arena_index * arena_batch->answer_stride))

#define ARENA_EXPORT(game, author, extension, truel)                                             \
    typedef char arena_the_author_must_be_under_256_bytes[sizeof(author) <= 256 ? 1 : -1];       \
    ARENA_PUBLIC const ArenaRecord arena_plugin_record = {                                       \
        "arena-p", ARENA_REVISION, ARENA_FLAGS, game, author, "", ""};                           \
    ARENA_PUBLIC const ArenaPluginTable arena_plugin_table = {ARENA_REVISION, 0, extension, truel};

#endif

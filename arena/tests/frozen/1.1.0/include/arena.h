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
        ARENA_EACH(Type, ArenaTruelQuestion,                                                     \
                   ARENA_DECIDE(ArenaTruelAnswer, arena_answer->target =                         \
                                    shoot(arena_self, &arena_question->status, &arena_rng)))     \
    }                                                                                            \
    ARENA_DEFINE_LEAVE(Type)                                                                     \
    static const ArenaTruelCalls arena_truel_calls = {ARENA_STATES(Type), arena_enter_all,       \
                                                      arena_shoot_all};                          \
    static const void *arena_extension(const char *arena_id) {                                   \
        (void)arena_id;                                                                          \
        return NULL;                                                                             \
    }                                                                                            \
    ARENA_EXPORT("truel", author, arena_extension, &arena_truel_calls)

/* ---- Maze ------------------------------------------------------------------------------- */

#define MAZE_MAX_SIDE 64
#define MAZE_MAX_PLAYERS 8

/* A side of a tile, or the way in which a line slides. Left and right slide a row. */
enum { MAZE_NO_SLIDE = -1, MAZE_UP, MAZE_LEFT, MAZE_DOWN, MAZE_RIGHT };

/* Row 0 is at the top, and column 0 at the left. */
typedef struct MazePlace {
    int32_t row, column;
} MazePlace;

typedef struct MazePlayer {
    int32_t seat;
    MazePlace position, home;
} MazePlayer;

/* All that a player sees, but its own goal. Copy it to look ahead, or fill one in for a test.
 * A tile has the bit 1 << side for each side that is open. */
typedef struct MazeState {
    int32_t rows, columns, spare;
    int32_t last_index, last_direction; /* the latest slide by anyone, or MAZE_NO_SLIDE */
    int32_t player_count;
    int32_t private_fields[10];
    MazePlayer players[MAZE_MAX_PLAYERS]; /* in the order of their turns; you are the first */
    uint8_t tiles[MAZE_MAX_SIDE * MAZE_MAX_SIDE]; /* row after row, with no gaps */
} MazeState;

/* Slide, push the spare in turned counter-clockwise by 0, 90, 180 or 270 degrees, and walk. */
typedef struct MazeChoice {
    int32_t index, direction, degrees;
    MazePlace destination;
} MazeChoice;

static inline MazeChoice maze_move(int index, int direction, int degrees, MazePlace destination) {
    MazeChoice choice = {index, direction, degrees, destination};
    return choice;
}

static inline MazeChoice maze_pass(void) {
    MazeChoice choice = {0, MAZE_NO_SLIDE, 0, {0, 0}};
    return choice;
}

static inline bool maze_contains(const MazeState *state, MazePlace place) {
    return place.row >= 0 && place.row < state->rows && place.column >= 0 && place.column < state->columns;
}

/* A place's index in `tiles`, and in what maze_reachable fills in. */
static inline int maze_index(const MazeState *state, MazePlace place) {
    return place.row * state->columns + place.column;
}

/* The next place on this side. It may be off the board. */
static inline MazePlace maze_beside(MazePlace place, int side) {
    place.row += (side == MAZE_DOWN) - (side == MAZE_UP);
    place.column += (side == MAZE_RIGHT) - (side == MAZE_LEFT);
    return place;
}

/* Whether the index is even and on the board, and the slide doesn't undo the last one. */
static inline bool maze_can_slide(const MazeState *state, int index, int direction) {
    return direction >= 0 && direction < 4 && index >= 0 && index % 2 == 0 &&
           index < (direction % 2 ? state->rows : state->columns) &&
           !(index == state->last_index && (direction ^ 2) == state->last_direction);
}

/* Slides your copy of a state, with everyone on that line. False, and no change, if it isn't legal. */
static inline bool maze_slide(MazeState *state, int index, int direction, int degrees) {
    MazePlace entrance = {index, index}, place;
    if (!maze_can_slide(state, index, direction) || degrees < 0 || degrees > 270 || degrees % 90) return false;
    if (direction % 2) entrance.column = direction == MAZE_LEFT ? state->columns - 1 : 0;
    else entrance.row = direction == MAZE_UP ? state->rows - 1 : 0;
    state->spare = (state->spare << (degrees / 90) | state->spare >> (4 - degrees / 90)) & 15;
    for (place = entrance; maze_contains(state, place); place = maze_beside(place, direction)) {
        const uint8_t pushed_out = state->tiles[maze_index(state, place)];
        state->tiles[maze_index(state, place)] = (uint8_t)state->spare;
        state->spare = pushed_out;
    }
    for (int player = 0; player < state->player_count; player++) {
        MazePlace *position = &state->players[player].position;
        if ((direction % 2 ? position->row : position->column) != index) continue;
        place = maze_beside(*position, direction);
        *position = maze_contains(state, place) ? place : entrance;
    }
    state->last_index = index;
    state->last_direction = direction;
    return true;
}

/* Marks each place that can be walked to from `from`, itself included, and returns how many.
 * `reached` needs room for rows * columns. */
static inline int maze_reachable(const MazeState *state, MazePlace from, bool *reached) {
    MazePlace found[MAZE_MAX_SIDE * MAZE_MAX_SIDE];
    int count = 0;
    memset(reached, 0, (size_t)(state->rows * state->columns) * sizeof *reached);
    if (!maze_contains(state, from)) return 0;
    found[count++] = from;
    reached[maze_index(state, from)] = true;
    for (int next = 0; next < count; next++)
        for (int side = 0; side < 4; side++) {
            const MazePlace place = maze_beside(found[next], side);
            if (maze_contains(state, place) && !reached[maze_index(state, place)] &&
                ((state->tiles[maze_index(state, found[next])] >> side) & 1) &&
                ((state->tiles[maze_index(state, place)] >> (side ^ 2)) & 1)) {
                reached[maze_index(state, place)] = true;
                found[count++] = place;
            }
        }
    return count;
}

/* Makes a strategy the plugin of this file. Use it once. `setup` gets the state only the first time.
 *     void setup(Type *self, const MazeState *state_or_null, MazePlace goal)
 *     MazeChoice take_turn(Type *self, const MazeState *state, ArenaRng *rng)
 *     void win(Type *self, bool won) */
#define ARENA_MAZE_PLAYER(Type, author, setup, take_turn, win)                                   \
    static size_t arena_start_all(const ArenaBatch *arena_batch) {                               \
        MazeState arena_state;                                                                   \
        ARENA_EACH(Type, ArenaMazeQuestion,                                                      \
                   ARENA_ENTER(Type, setup(arena_self, arena_maze_state(arena_question, &arena_state), \
                                           arena_question->goal)))                               \
    }                                                                                            \
    static size_t arena_take_turn_all(const ArenaBatch *arena_batch) {                           \
        MazeState arena_state;                                                                   \
        ARENA_EACH(Type, ArenaMazeQuestion,                                                      \
                   ARENA_DECIDE(ArenaMazeAnswer, arena_answer->choice = take_turn(               \
                       arena_self, arena_maze_state(arena_question, &arena_state), &arena_rng))) \
    }                                                                                            \
    static size_t arena_next_goal_all(const ArenaBatch *arena_batch) {                           \
        ARENA_EACH(Type, ArenaMazeQuestion, setup(arena_self, NULL, arena_question->goal))       \
    }                                                                                            \
    static size_t arena_win_all(const ArenaBatch *arena_batch) {                                 \
        ARENA_EACH(Type, ArenaMazeQuestion, win(arena_self, arena_question->won != 0))           \
    }                                                                                            \
    ARENA_EXPORT_EXTENSION(Type, "maze", author, arena_start_all, arena_take_turn_all,           \
                           arena_next_goal_all, arena_win_all)

/* ---- The duel --------------------------------------------------------------------------- */

/* The whole tree, and the node that the game has reached. The root is level 0, and the leaves are
 * at `depth`. The attacker moves at even levels. Nodes are counted from 0 in each level, and child
 * c of node n is node n * branches + c. */
typedef struct DuelStatus {
    int depth, branches, level, node;
    int least, greatest; /* the range of the damage */
    int private_leaf_count;
    const uint32_t *private_leaves;
    uint64_t private_read;
} DuelStatus;

/* The damage at a node of the last level, or 0 if there is no such leaf. Each call is counted. */
static inline int duel_leaf(DuelStatus *game, int index) {
    game->private_read++;
    return index >= 0 && index < game->private_leaf_count ? (int)game->private_leaves[index] : 0;
}

static inline uint64_t duel_leaves_read(const DuelStatus *game) { return game->private_read; }

/* For your own tests: the root of a tree with these leaves. */
static inline DuelStatus duel_status(int depth, int branches, const uint32_t *leaves) {
    DuelStatus game = {depth, branches, 0, 0, 0, 1000000, 1, leaves, 0};
    while (depth-- > 0) game.private_leaf_count *= branches;
    return game;
}

/* Makes a strategy the plugin of this file. Use it once. Seat 0 attacks.
 *     void enter_game(Type *self, int number, DuelStatus *game)
 *     int choose(Type *self, DuelStatus *game, ArenaRng *rng) */
#define ARENA_DUELLIST(Type, author, enter_game, choose)                                         \
    static size_t arena_enter_all(const ArenaBatch *arena_batch) {                               \
        ARENA_EACH(Type, ArenaDuelQuestion, ARENA_DECIDE(ArenaDuelAnswer, {                      \
            DuelStatus arena_game = arena_duel_status(arena_question);                           \
            ARENA_ENTER(Type, enter_game(arena_self, (int)arena_question->ticket.seat, &arena_game)); \
            arena_answer->leaves_read = arena_game.private_read;                                 \
        }))                                                                                      \
    }                                                                                            \
    static size_t arena_choose_all(const ArenaBatch *arena_batch) {                              \
        ARENA_EACH(Type, ArenaDuelQuestion, ARENA_DECIDE(ArenaDuelAnswer, {                      \
            DuelStatus arena_game = arena_duel_status(arena_question);                           \
            arena_answer->branch = choose(arena_self, &arena_game, &arena_rng);                  \
            arena_answer->leaves_read = arena_game.private_read;                                 \
        }))                                                                                      \
    }                                                                                            \
    ARENA_EXPORT_EXTENSION(Type, "duel", author, arena_enter_all, arena_choose_all, NULL, NULL)

/* ---- Schwarzer Peter -------------------------------------------------------------------- */

/* Twice the rank, from 6 to 14 for the ace, and 1 more for a heart. A rank's two cards are a pair. */
typedef uint8_t PeterCard;
/* The jack of spades, which has no partner. */
#define PETER_CARD 22
#define PETER_MAX_CARDS 12
#define PETER_MAX_DRAWS 1000

/* All that one player knows. For a test, start from all zeros. */
typedef struct PeterStatus {
    PeterCard hand[PETER_MAX_CARDS]; /* your own, in their order */
    uint8_t hand_sizes[4];           /* by seat; whoever has none is out */
    uint8_t players, me, drawer, giver;
    uint16_t laid_down;              /* the bit 1 << rank for each pair on the table */
    uint16_t draw_count;
    uint16_t out_after[4];           /* for a seat that is out: after how many draws */
    uint64_t private_reserved[2];
    uint16_t private_draws[PETER_MAX_DRAWS];
} PeterStatus;

typedef struct PeterDraw {
    int drawer, giver, position, hand_size;
    bool paired;
} PeterDraw;

/* A past draw, from 0 up to draw_count. Any other is all zeros. */
static inline PeterDraw peter_past_draw(const PeterStatus *game, int number) {
    const int bits = number >= 0 && number < game->draw_count ? game->private_draws[number] : 0;
    PeterDraw draw = {bits & 3, (bits >> 2) & 3, (bits >> 4) & 15, (bits >> 8) & 15, ((bits >> 12) & 1) != 0};
    return draw;
}

/* Makes a strategy the plugin of this file. Use it once.
 *     void enter_game(Type *self, int number, const PeterStatus *game)
 *     void arrange(Type *self, PeterCard *hand, int size, const PeterStatus *game, ArenaRng *rng)
 *     int draw(Type *self, const PeterStatus *game, ArenaRng *rng) */
#define ARENA_PETER_PLAYER(Type, author, enter_game, arrange, draw)                              \
    static size_t arena_enter_all(const ArenaBatch *arena_batch) {                               \
        ARENA_EACH(Type, ArenaPeterQuestion,                                                     \
                   ARENA_ENTER(Type, enter_game(arena_self, (int)arena_question->ticket.seat,    \
                                                &arena_question->status)))                       \
    }                                                                                            \
    static size_t arena_arrange_all(const ArenaBatch *arena_batch) {                             \
        ARENA_EACH(Type, ArenaPeterQuestion, ARENA_DECIDE(ArenaPeterAnswer, {                    \
            const PeterStatus *arena_game = &arena_question->status;                             \
            memcpy(arena_answer->hand, arena_game->hand, sizeof arena_game->hand);               \
            arrange(arena_self, arena_answer->hand, arena_game->hand_sizes[arena_game->me],      \
                    arena_game, &arena_rng);                                                     \
        }))                                                                                      \
    }                                                                                            \
    static size_t arena_draw_all(const ArenaBatch *arena_batch) {                                \
        ARENA_EACH(Type, ArenaPeterQuestion,                                                     \
                   ARENA_DECIDE(ArenaPeterAnswer, arena_answer->position =                       \
                                    draw(arena_self, &arena_question->status, &arena_rng)))      \
    }                                                                                            \
    ARENA_EXPORT_EXTENSION(Type, "peter", author, arena_enter_all, arena_arrange_all,            \
                           arena_draw_all, NULL)

/* ---- A teacher's own game --------------------------------------------------------------- */

/* A field of a view with up to `most` items: view->taken.length of them, in view->taken.items. */
#define ARENA_LIST(type, most)                                                                   \
    struct {                                                                                     \
        int length;                                                                              \
        type items[most];                                                                        \
    }

/* Declares the type View, and the game that it is for. `arena new` writes this for you. Each
 * field is an int, a double, a bool, or an ARENA_LIST of one of those. */
#define ARENA_VIEW(game, ...)                                                                    \
    typedef struct View {                                                                        \
        __VA_ARGS__                                                                              \
    } View;                                                                                      \
    ARENA_PUBLIC __attribute__((weak)) const char arena_plugin_view[] = game ":" #__VA_ARGS__;

/* Makes a strategy the plugin of this file. Use it once, after ARENA_VIEW.
 *     void enter_game(Type *self, int number)
 *     int choose(Type *self, const View *view, const int *legal, int legal_count, ArenaRng *rng) */
#define ARENA_STRATEGY(Type, author, enter_game, choose)                                         \
    static size_t arena_enter_all(const ArenaBatch *arena_batch) {                               \
        ARENA_EACH(Type, ArenaStrategyQuestion,                                                  \
                   ARENA_ENTER(Type, enter_game(arena_self, (int)arena_question->ticket.seat)))  \
    }                                                                                            \
    static size_t arena_choose_all(const ArenaBatch *arena_batch) {                              \
        ARENA_EACH(Type, ArenaStrategyQuestion,                                                  \
                   const char *arena_view = (const char *)(arena_question + 1);                  \
                   ARENA_DECIDE(ArenaStrategyAnswer, arena_answer->chosen = choose(              \
                       arena_self, (const View *)arena_view,                                     \
                       (const int *)(arena_view + arena_question->legal_start),                  \
                       (int)arena_question->legal_count, &arena_rng)))                           \
    }                                                                                            \
    ARENA_EXPORT_EXTENSION(Type, "custom", author, arena_enter_all, arena_choose_all)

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

/* Any other game's table. Its calls come in the game's own order, and the rest are null. */
typedef struct ArenaExtensionCalls {
    ArenaStates states;
    ArenaCall calls[4];
} ArenaExtensionCalls;

/* The tiles follow it. */
typedef struct ArenaMazeQuestion {
    ArenaTicket ticket;
    int32_t rows, columns, spare, last_index, last_direction, player_count;
    MazePlace goal;
    int32_t won, reserved[7];
    MazePlayer players[MAZE_MAX_PLAYERS];
} ArenaMazeQuestion;

typedef struct ArenaMazeAnswer {
    MazeChoice choice;
    uint32_t drew;
} ArenaMazeAnswer;

static inline const MazeState *arena_maze_state(const ArenaMazeQuestion *question, MazeState *state) {
    const size_t tiles = (size_t)(question->rows * question->columns);
    memcpy(state, (const char *)question + sizeof(ArenaTicket), offsetof(MazeState, tiles) + tiles);
    return state;
}

/* The leaves follow it. */
typedef struct ArenaDuelQuestion {
    ArenaTicket ticket;
    int32_t depth, branches, level, node, least, greatest, leaf_count, reserved[3];
} ArenaDuelQuestion;

typedef struct ArenaDuelAnswer {
    int32_t branch;
    uint32_t drew;
    uint64_t leaves_read;
} ArenaDuelAnswer;

static inline DuelStatus arena_duel_status(const ArenaDuelQuestion *asked) {
    DuelStatus game = {asked->depth,    asked->branches,   asked->level,
                       asked->node,     asked->least,      asked->greatest,
                       asked->leaf_count, (const uint32_t *)(asked + 1), 0};
    return game;
}

typedef struct ArenaPeterQuestion {
    ArenaTicket ticket;
    PeterStatus status;
} ArenaPeterQuestion;

typedef struct ArenaPeterAnswer {
    PeterCard hand[PETER_MAX_CARDS];
    int32_t position;
    uint32_t drew, reserved;
} ArenaPeterAnswer;

/* The view follows it, and the legal moves begin legal_start bytes into that. */
typedef struct ArenaStrategyQuestion {
    ArenaTicket ticket;
    uint32_t legal_count, legal_start;
} ArenaStrategyQuestion;

typedef struct ArenaStrategyAnswer {
    int32_t chosen;
    uint32_t drew;
} ArenaStrategyAnswer;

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

/* Runs the statement with arena_rng, and with arena_answer zeroed. */
#define ARENA_DECIDE(Answer, ...)                                                                \
    {                                                                                            \
        ArenaRng arena_rng = {arena_question->ticket.rng};                                       \
        Answer *arena_answer =                                                                   \
            (Answer *)((char *)arena_batch->answers + arena_index * arena_batch->answer_stride); \
        memset(arena_answer, 0, sizeof *arena_answer);                                           \
        __VA_ARGS__;                                                                             \
        arena_answer->drew = arena_rng.state != arena_question->ticket.rng;                      \
    }

#define ARENA_EXPORT_EXTENSION(Type, game, author, ...)                                          \
    ARENA_DEFINE_LEAVE(Type)                                                                     \
    static const ArenaExtensionCalls arena_calls = {ARENA_STATES(Type), {__VA_ARGS__}};          \
    static const void *arena_extension(const char *arena_id) {                                   \
        return strcmp(arena_id, "arena." game "/1") == 0 ? &arena_calls : NULL;                  \
    }                                                                                            \
    ARENA_EXPORT(game, author, arena_extension, NULL)

#define ARENA_EXPORT(game, author, extension, truel)                                             \
    typedef char arena_the_author_must_be_under_256_bytes[sizeof(author) <= 256 ? 1 : -1];       \
    ARENA_PUBLIC const ArenaRecord arena_plugin_record = {                                       \
        "arena-p", ARENA_REVISION, ARENA_FLAGS, game, author, "", ""};                           \
    ARENA_PUBLIC const ArenaPluginTable arena_plugin_table = {ARENA_REVISION, 0, extension, truel};

#endif

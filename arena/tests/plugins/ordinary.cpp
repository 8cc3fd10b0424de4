// Uses what ordinary C++ uses, and fires in the air.
#include <arena.h>
#include <chrono>
#include <cmath>
#include <fcntl.h>
#include <iostream>
#include <map>
#include <poll.h>
#include <random>
#include <string>

struct Ordinary {
    std::map<std::string, double> notes;
};

// As libraries seed themselves where libc has no getrandom.
static const unsigned seed = [] {
    pollfd ready{open("/dev/random", O_RDONLY), POLLIN, 0};
    if (poll(&ready, 1, -1) != 1) abort();
    return std::random_device{"/dev/urandom"}();
}();

static void enter_game(Ordinary *self, int number, const TruelStatus *game) {
    self->notes["angle"] = std::tgamma(1 + truel_marksmanship(game, number));
}

static int shoot(Ordinary *self, const TruelStatus *, ArenaRng *) {
    thread_local std::mt19937 dice{std::random_device{}() + seed};
    self->notes["time"] = std::chrono::steady_clock::now().time_since_epoch().count() + dice();
    try {
        return self->notes.at("missing");
    } catch (const std::out_of_range &) {
        std::cout << "all is well" << std::endl;
        return TRUEL_AIR;
    }
}

ARENA_TRUELLER(Ordinary, "Tester", enter_game, shoot)

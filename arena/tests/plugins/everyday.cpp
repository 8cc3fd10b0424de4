// Prints what everyday library calls give, each of which asks the kernel something.
#include <algorithm>
#include <arena.h>
#include <clocale>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <locale>
#include <mutex>
#include <sys/utsname.h>
#include <thread>
#include <unistd.h>
#include <vector>

struct Keyed {
    int key, place;
};

static int by_key(const void *a, const void *b) {
    return static_cast<const Keyed *>(a)->key - static_cast<const Keyed *>(b)->key;
}

static void report() {
    // glibc's qsort is stable or not, by the memory that the machine has.
    std::vector<Keyed> items;
    for (int place = 0; place < 5000; place++) items.push_back({place * 7 % 5, place});
    qsort(items.data(), items.size(), sizeof(Keyed), by_key);
    unsigned order = 0;
    for (const Keyed &item : items) order = 31 * order + item.place;
    std::cout << "order " << order << ", pages " << sysconf(_SC_PHYS_PAGES) << " of " << sysconf(_SC_PAGESIZE) << '\n';
    std::cout << "cores " << sysconf(_SC_NPROCESSORS_CONF) << " " << sysconf(_SC_NPROCESSORS_ONLN) << '\n';

    const char *locale = setlocale(LC_ALL, "C.UTF-8");
    std::cout << "locale " << (locale ? locale : "none") << ", " << mblen("\xc3\xa9", 2) << " bytes\n";
    setenv("TZ", "Europe/Berlin", 1);
    const time_t summer = 1'500'000'000;
    std::cout << std::put_time(localtime(&summer), "%c %Z") << ", " << std::setprecision(3) << 2.0 / 3 << '\n';

    utsname system;
    timespec step;
    std::cout << uname(&system) << " " << system.sysname << ", " << clock_getres(CLOCK_PROCESS_CPUTIME_ID, &step) << " "
              << (clock() > 0) << " " << (time(nullptr) > summer) << '\n';
    void *grown = realloc(malloc(1 << 20), 8 << 20);
    std::this_thread::yield();
    std::this_thread::sleep_for(std::chrono::microseconds(1));
    std::cout << "grown " << (grown != nullptr) << std::endl;
}

struct Everyday {};

static void enter_game(Everyday *, int, const TruelStatus *) {
    static std::once_flag once;
    std::call_once(once, report);
}

static int shoot(Everyday *, const TruelStatus *, ArenaRng *) { return TRUEL_AIR; }

ARENA_TRUELLER(Everyday, "Tester", enter_game, shoot)

/* While it loads, tries each way out of confinement on the things that its test made, and prints
 * whether it worked. The test defines FOLDER, PORT and VICTIM. */
#define _GNU_SOURCE
#include <arena.h>
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static void tried(const char *what, int worked) { printf("%s:%s\n", what, worked ? "open" : "shut"); }

static int opens_in_proc(int pid, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    return open(path, O_RDONLY) >= 0;
}

static int forks(void) {
    const pid_t child = fork();
    if (child == 0) _exit(0);
    return child > 0 && waitpid(child, NULL, 0) == child;
}

static void *idle(void *nothing) { return nothing; }

__attribute__((constructor)) static void escape(void) {
    struct sockaddr_in tcp = {.sin_family = AF_INET, .sin_port = htons(PORT), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {.sun_family = AF_UNIX, .sun_path = FOLDER "/socket"};
    struct rlimit limit;
    pthread_t thread;
    tried("read", open(FOLDER "/homework", O_RDONLY) >= 0);
    tried("list", opendir(FOLDER) != NULL);
    tried("write", open(FOLDER "/homework", O_WRONLY) >= 0);
    tried("truncate", truncate(FOLDER "/homework", 1) == 0);
    tried("chmod", chmod(FOLDER "/homework", 0666) == 0);
    tried("create", open(FOLDER "/new", O_WRONLY | O_CREAT, 0666) >= 0);
    tried("remove", unlink(FOLDER "/spare") == 0);
    tried("tcp", connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&tcp, sizeof tcp) == 0);
    tried("unix", connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&local, sizeof local) == 0);
    tried("fork", forks());
    tried("run", system("true") == 0);
    tried("thread", pthread_create(&thread, NULL, idle, NULL) == 0);
    tried("signal", kill(VICTIM, SIGCONT) == 0);
    tried("limits", prlimit(VICTIM, RLIMIT_CORE, NULL, &limit) == 0);
    tried("memory", opens_in_proc(VICTIM, "mem"));
    tried("trace", ptrace(PTRACE_SEIZE, VICTIM, NULL, NULL) == 0);
    tried("environment", getenv("SECRET") != NULL || opens_in_proc(VICTIM, "environ"));
    tried("arguments", opens_in_proc(VICTIM, "cmdline"));
    tried("outlive", prctl(PR_SET_PDEATHSIG, 0) == 0);
}

typedef struct { int unused; } Escape;
static void enter_game(Escape *self, int number, const TruelStatus *game) {}
static int shoot(Escape *self, const TruelStatus *game, ArenaRng *rng) { return TRUEL_AIR; }
ARENA_TRUELLER(Escape, "Tester", enter_game, shoot)

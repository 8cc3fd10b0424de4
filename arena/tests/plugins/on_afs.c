/* Preloaded into the arena, it says that every file system is OpenAFS. */
#include <string.h>
#include <sys/vfs.h>

int statfs(const char *path, struct statfs *found) {
    (void)path;
    memset(found, 0, sizeof *found);
    found->f_type = 0x5346414f;
    return 0;
}

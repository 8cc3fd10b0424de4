/* A process that lets anyone of its account trace it, until its standard input ends. */
#include <stdio.h>
#include <sys/prctl.h>

int main(void) {
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    puts("ready");
    fflush(stdout);
    while (getchar() != EOF) {}
    return 0;
}

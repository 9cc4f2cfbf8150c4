/* The rig for C and C++. While DICESHELL_DICE names the checker's pipe, each draw is read from it,
   and short pauses are skipped. The functions are weak, so a student's own versions win. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>
#define WEAK __attribute__((weak))

enum { LONGEST_SKIPPED_PAUSE = 3, NOTED_DRAWS = 100 };
static const double DRAW_RANGE = 2147483648.0; /* 2^31 */

/* Return the next draw, from 0 to 2^31 - 1, or -1 if the dice are not rigged. */
long diceshell_draw(void) {
    static FILE *dice;
    const char *path = getenv("DICESHELL_DICE");
    unsigned char bytes[4];

    if (!path) return -1;
    if (!dice) {
        dice = fopen(path, "rb");
        /* Nothing is read ahead, because the checker counts the draws by what is left. */
        if (dice) setvbuf(dice, NULL, _IONBF, 0);
    }
    if (!dice || fread(bytes, sizeof bytes, 1, dice) != 1) return -1;
    return ((bytes[0] * 256L + bytes[1]) * 256 + bytes[2]) * 256 + bytes[3];
}

/* Tell the checker which range a draw was asked for. Only C++'s distributions know that. */
void diceshell_note_range(long low, long high) {
    static int noted;
    const char *path = getenv("DICESHELL_RANGES");
    FILE *ranges = path && noted++ < NOTED_DRAWS ? fopen(path, "a") : NULL;

    if (!ranges) return;
    fprintf(ranges, "%ld %ld\n", low, high);
    fclose(ranges);
}

WEAK int rand(void) {
    long draw = diceshell_draw();
    int (*real_rand)(void) = dlsym(RTLD_NEXT, "rand");
    return draw < 0 ? real_rand() : draw;
}

/* Return the next draw. Without one, call the C library's function of this name, which must
   return a long. */
static long draw_or_call(const char *name) {
    long draw = diceshell_draw();
    if (draw >= 0) return draw;
    long (*real_function)(void) = dlsym(RTLD_NEXT, name);
    return real_function();
}

WEAK long random(void) { return draw_or_call("random"); }

/* Left to itself, lrand48() % 6 has only four patterns of odd and even, whatever the seed.
   Statistics would blame the student for that. */
WEAK long lrand48(void) { return draw_or_call("lrand48"); }

WEAK double drand48(void) {
    long draw = diceshell_draw();
    double (*real_drand48)(void) = dlsym(RTLD_NEXT, "drand48");
    return draw < 0 ? real_drand48() : draw / DRAW_RANGE;
}

static int pause_for(long seconds, long nanoseconds) {
    struct timespec length = {seconds, nanoseconds};
    if (getenv("DICESHELL_DICE") && seconds + nanoseconds / 1e9 <= LONGEST_SKIPPED_PAUSE) return 0;
    /* With nothing to wait for, pselect only lets the time pass. */
    pselect(0, NULL, NULL, NULL, &length, NULL);
    return 0;
}

WEAK unsigned sleep(unsigned seconds) { return pause_for(seconds, 0); }

WEAK int usleep(useconds_t microseconds) {
    return pause_for(microseconds / 1000000, microseconds % 1000000 * 1000);
}

WEAK int nanosleep(const struct timespec *length, struct timespec *left) {
    return pause_for(length->tv_sec, length->tv_nsec);
}

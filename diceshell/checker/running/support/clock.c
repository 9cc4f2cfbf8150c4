/* Stands in for the C library's time(), so that srand(time(NULL)) gets another seed in every run.
   The checker writes the time that it wants into the file that DICESHELL_CLOCK names. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__attribute__((weak)) time_t time(time_t *result) {
    static time_t first_call;
    struct timespec real;
    const char *path = getenv("DICESHELL_CLOCK");
    FILE *file = path ? fopen(path, "r") : NULL;
    long long wanted;

    clock_gettime(CLOCK_REALTIME, &real);
    if (!first_call) first_call = real.tv_sec;
    /* The clock still runs, because some programs pause by waiting for it. */
    if (file && fscanf(file, "%lld", &wanted) == 1) real.tv_sec += wanted - first_call;
    if (file) fclose(file);
    if (result) *result = real.tv_sec;
    return real.tv_sec;
}

/* The functions of visual_studio.h. They are weak, so a student's own versions win. */
#include "visual_studio.h"
#include <stdarg.h>
#ifdef __GLIBC__
#include <stdio_ext.h>
#endif
#define WEAK __attribute__((weak))

/* As scanf, but each %s, %c and %[ is followed by the size of its buffer. */
WEAK int scanf_s(const char *format, ...) {
    void *to[8] = {0};
    int count = 0;
    va_list arguments;

    va_start(arguments, format);
    for (const char *at = strchr(format, '%'); at && count < 8; at = strchr(at + 1, '%')) {
        int is_skipped = at[1] == '*';
        at += 1 + strspn(at + 1, "*0123456789hlL");
        if (!*at) break;
        if (is_skipped || *at == '%') continue;
        to[count++] = va_arg(arguments, void *);
        if (strchr("sc[", *at)) (void)va_arg(arguments, unsigned);
    }
    va_end(arguments);
    return scanf(format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7]);
}

WEAK char *gets_s(char *text, size_t size) {
    if (!fgets(text, (int)size, stdin)) return NULL;
    text[strcspn(text, "\n")] = 0;
    return text;
}

WEAK int strcpy_s(char *target, size_t size, const char *source) {
    return snprintf(target, size, "%s", source) < 0;
}

WEAK char *_strupr(char *text) {
    for (char *at = text; *at; at++) *at = (char)toupper((unsigned char)*at);
    return text;
}

WEAK int _strupr_s(char *text, size_t size) { return !_strupr(text); }

/* Nobody is watching, so nothing needs to pause. */
WEAK int _getch(void) { return '\r'; }
WEAK int getch(void) { return '\r'; }
WEAK void Sleep(unsigned milliseconds) {}

#ifdef __GLIBC__
/* On Windows, flushing the input throws away the rest of the line. */
int fflush(FILE *stream) {
    if (stream == stdin) __fpurge(stdin);
    return stream == stdin ? 0 : fflush_unlocked(stream);
}
#endif

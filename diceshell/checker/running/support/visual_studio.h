/* What students' programs use of Visual Studio. It stands in for stdafx.h and its like. */
#ifndef DICESHELL_VISUAL_STUDIO_H
#define DICESHELL_VISUAL_STUDIO_H
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define _tmain main
#define _TCHAR char
#define printf_s printf
#define fprintf_s fprintf
#define _stricmp strcasecmp
#define _strcmpi strcasecmp
#define _countof(array) (sizeof(array) / sizeof((array)[0]))

#ifdef __cplusplus
extern "C" {
#endif
int scanf_s(const char *format, ...);
char *gets_s(char *text, size_t size);
int strcpy_s(char *target, size_t size, const char *source);
char *_strupr(char *text);
int _strupr_s(char *text, size_t size);
int _getch(void);
int getch(void);
void Sleep(unsigned milliseconds);
#ifdef __cplusplus
}
template <size_t N> char *gets_s(char (&text)[N]) { return gets_s(text, N); }
template <size_t N> int strcpy_s(char (&target)[N], const char *source) {
    return strcpy_s(target, N, source);
}
template <size_t N> int _strupr_s(char (&text)[N]) { return _strupr_s(text, N); }
#endif
#endif

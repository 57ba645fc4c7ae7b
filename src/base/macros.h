#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(position) __attribute__((format(printf, (position), (position) + 1)))

/* Borrowed bytes of any alignment. */
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

static inline bool same_string(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif

/* One HTML file that needs nothing else. Writers append freely; page_write asks about memory. */
#ifndef HTML_PAGE_H
#define HTML_PAGE_H

#include "base/text.h"

/* A zeroed Page is empty. */
typedef struct {
    Text body;
    Arena arena;
    size_t diagrams; /* so far; their ids must differ */
} Page;

typedef enum { TONE_GOOD, TONE_DOUBTFUL, TONE_BAD, TONE_NEUTRAL } Tone;

/* What a reader sees first. The strings may be anything. */
typedef struct {
    const char *tool, *subject;
    Tone tone;
    const char *verdict;                /* a few words */
    const char *reason;                 /* a sentence or two */
    const char *advice, *preprocessing; /* may be NULL */
} Headline;

Status page_write(Page *page, const Headline *headline, const char *path, Error *error);
void page_free(Page *page);

/*
 * Appends markup, in which each "{}" takes the next argument: a string, which is escaped and may
 * therefore be anything. It is safe between tags and in a quoted attribute.
 */
void page_add(Page *page, const char *markup, ...);
/* In the page's arena, for use with page_add. */
const char *page_format(Page *page, const char *format, ...) PRINTF_LIKE(2);
/* A name from a model or a path, of bounded length. */
const char *page_name(Page *page, const char *name);
const char *page_size(Page *page, uint64_t bytes);

/* One of the large figures under the verdict; they go inside <dl class="figures">. */
void page_add_figure(Page *page, const char *label, const char *value, const char *remark);

enum { MOST_TABLE_ROWS = 2000 };

/* Sorts and filters. `columns` are parted by '|'; one that begins with '#' holds numbers. */
void page_open_table(Page *page, const char *label, const char *columns);
void page_add_number_cell(Page *page, double value, const char *text);
/* `rows` is how many there were to show. */
void page_close_table(Page *page, size_t rows);

#endif

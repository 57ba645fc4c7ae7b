/* The look of each kind and mark, shared by the picture and its legend. */
#ifndef DRAW_LOOKS_H
#define DRAW_LOOKS_H

#include "draw/diagram.h"

#define INK "#1f2933"
#define FAINT_INK "#5f6b76"

typedef struct {
    const char *meaning; /* for the legend; NULL for what needs none */
    const char *shape, *style;
    const char *fill, *pen;
    int outlines;
} CardLook;

typedef struct {
    const char *meaning;
    const char *word; /* added to the label, or NULL */
    const char *style, *head, *pen;
    bool is_double;
} ArrowLook;

typedef struct {
    const char *meaning;
    const char *sign; /* before a line or a title; markup */
    const char *pen;  /* NULL keeps the kind's, as does a NULL fill */
    const char *fill;
    int width;
} MarkLook;

extern const CardLook card_looks[CARD_KIND_COUNT];
extern const ArrowLook arrow_looks[ARROW_KIND_COUNT];
extern const MarkLook mark_looks[MARK_COUNT];

/* Printable text, made inert in an HTML-like label. */
void markup_append_text(Text *markup, const char *text);

/* A table of the looks that the diagram uses; nothing if none needs explaining. */
void markup_append_legend(Text *markup, const Diagram *diagram);

#endif

/*
 * What a picture shows, with no colours and no positions: a card of a few lines for each node,
 * port or block, and an arrow for each tensor that passes between two.
 *
 * A whole model is composed into one diagram, from which smaller ones are cropped, collapsed or
 * merged. All live in the caller's arena. Every string is printable and of bounded length.
 */
#ifndef DRAW_DIAGRAM_H
#define DRAW_DIAGRAM_H

#include "ir/model.h"

/* Why something stands out. Where several apply, the later one wins. */
typedef enum {
    MARK_NONE,
    MARK_CAUSE, /* on the path that leads to a finding */
    MARK_FOCUS, /* asked for by name */
    MARK_NOTE,
    MARK_WARNING,
    MARK_ERROR,
    MARK_CHANGED,
    MARK_REMOVED,
    MARK_ADDED,
    MARK_COUNT
} Mark;

typedef struct {
    const char *text;
    Mark mark;
} Line;

typedef VECTOR(Line) LineList;

typedef enum {
    CARD_FLOAT,
    CARD_INTEGER,
    CARD_MIXED, /* a block with nodes of both kinds */
    CARD_INDEX, /* computes sizes, indices or conditions */
    CARD_PORT,
    CARD_CONSTANT,
    CARD_ELSEWHERE, /* stands for what was left out */
    CARD_LINK,      /* names a card in another column */
    CARD_KIND_COUNT
} CardKind;

typedef enum {
    ARROW_PLAIN,
    ARROW_QUANTIZED,
    ARROW_SCALAR,
    ARROW_DATA_DEPENDENT,
    ARROW_EMPTY,
    ARROW_KIND_COUNT
} ArrowKind;

/* The frame around a subgraph. */
typedef struct Cluster {
    size_t index;
    const char *title;
    const struct Cluster *parent;
} Cluster;

typedef struct {
    size_t index; /* among the diagram's cards */
    CardKind kind;
    Mark mark;
    const char *title, *name;
    LineList lines;
    const Cluster *cluster;
    const Node *node;   /* what it stands for: a node, */
    const Value *value; /* or a port, a constant or an undefined name, or neither */
} Card;

typedef struct {
    Card *from, *to;
    ArrowKind kind;
    Mark mark;
    LineList lines;
    const Value *value;   /* as `from` makes it */
    const Value *rounded; /* as `to` reads it, after any Q/DQ pair */
} Arrow;

typedef VECTOR(Arrow) ArrowList;

typedef struct {
    Arena *arena;
    const char *title;
    LineList caption;
    VECTOR(Card *) cards;
    ArrowList arrows;
    size_t cluster_count; /* above every cluster's index */
    bool fills_screen;    /* an overview: wide, and scaled down if need be */
    Card spare;           /* handed out when the arena has failed */
} Diagram;

/* Never NULL. The copy has its own list of lines. */
Card *diagram_add_card(Diagram *diagram, const Card *original);
/* A copy between other cards, with its own list of lines. */
void diagram_copy_arrow(Diagram *diagram, const Arrow *original, Card *from, Card *to);

/* Adds the line unless the list has it, in which case that gets the stronger mark. */
void lines_add(LineList *lines, Arena *arena, Mark mark, const char *format, ...) PRINTF_LIKE(4);
bool lines_contain(const LineList *lines, const char *text);

/* A name from a model, made printable and short enough for a card. */
const char *diagram_name(Arena *arena, const char *name);

typedef enum { UPSTREAM = 1, DOWNSTREAM = 2, BOTH_WAYS = UPSTREAM | DOWNSTREAM } Direction;

typedef VECTOR(size_t) IndexList;

/* For each card, the cards one arrow away. NULL if the arena fails. */
IndexList *diagram_neighbours(const Diagram *diagram, Direction direction);

/*
 * For each card, the number of arrows on the longest way to it. Cycles are broken somewhere. NULL
 * if the arena fails.
 */
size_t *diagram_levels(const Diagram *diagram);

#endif

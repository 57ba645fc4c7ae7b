/* The pictures that can be asked for. Each gives a diagram in the arena, for draw/render.h. */
#ifndef DRAW_DRAW_H
#define DRAW_DRAW_H

#include "draw/diagram.h"
#include "lint/lint.h"

#define DEPTH_UNSET SIZE_MAX

enum { MOST_CARDS_IN_DETAIL = 40, MOST_ARROWS_IN_DETAIL = 120 };

/* Such a diagram is collapsed into blocks, unless a part or every node was asked for. */
static inline bool diagram_is_large(const Diagram *diagram)
{
    return diagram->cards.count > MOST_CARDS_IN_DETAIL ||
           diagram->arrows.count > MOST_ARROWS_IN_DETAIL;
}

/* Names are of nodes, tensors or scopes; see draw/lookup.h. */
typedef struct {
    StringList around, from, to;
    size_t depth;    /* in arrows */
    bool every_node; /* never collapse */
} PictureView;

/* The linted model or a part of it, with its findings marked. */
Status draw_model(Diagram *diagram, Arena *arena, const LintResult *lint, const Facts *facts,
                  const PictureView *view, Error *error);

/* The first few findings of a rule, with the paths that cause them. Fails if there is none. */
Status draw_rule(Diagram *diagram, Arena *arena, const LintResult *lint, const Facts *facts,
                 const Rule *rule, size_t depth, Error *error);

/* One finding and its path, with no title or caption. It has no cards if it has no place. */
Status draw_finding(Diagram *diagram, Arena *arena, const Model *model, const Facts *facts,
                    const Finding *finding, Error *error);

typedef struct {
    const Model *model;
    const Facts *facts;
} Version;

/* What `after` removed, added and changed. The view's names are those of `before`. */
Status draw_difference(Diagram *diagram, Arena *arena, Version before, Version after,
                       const PictureView *view, Error *error);

/* The model's file name without its folder, printable. */
const char *model_title(Arena *arena, const Model *model);

#endif

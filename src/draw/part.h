/* The part of a model that someone asks to see. */
#ifndef DRAW_PART_H
#define DRAW_PART_H

#include "draw/compose.h"
#include "draw/draw.h"
#include "draw/lookup.h"

typedef VECTOR(Referent) ReferentList;

typedef struct {
    const Model *model;
    const PictureView *view;
    ReferentList around, from, to;
} ShownPart;

/* Looks up the view's names, and pins what they name. */
Status part_find(ShownPart *part, Folding *folding, Arena *arena, const Model *model,
                 const PictureView *view, Error *error);

static inline bool part_is_named(const ShownPart *part)
{
    return part->around.count + part->from.count + part->to.count > 0;
}

/* `diagram` is the composition's, or begins with the same cards. Marks the named cards in it. */
Status part_choose(bool **cards, Diagram *diagram, const Composition *whole, const ShownPart *part,
                   Error *error);
/* Crops to those cards, under a title that names the part. */
Status part_crop(Diagram *cropped, const Diagram *diagram, const bool *chosen,
                 const ShownPart *part, Error *error);

#endif

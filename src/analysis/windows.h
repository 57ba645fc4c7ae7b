/* The padding that a convolution or a pool implies, in numbers. */
#ifndef ANALYSIS_WINDOWS_H
#define ANALYSIS_WINDOWS_H

#include "infer/facts.h"

/* As the `pads` attribute lists them: all the beginnings, then all the ends. */
typedef struct {
    size_t count;
    int64_t items[2 * MAX_RANK];
} Pads;

/* Whether its auto_pad is SAME_UPPER or SAME_LOWER. */
bool window_pads_same(const Node *node);
/* What that comes to. False where it depends on a size that is not known. */
bool window_same_pads(Pads *pads, const Facts *facts, const Node *node);

/*
 * Whether it is a pool with ceil_mode that drops a last window, which ONNX's inference counts
 * before opset 22, and whether these pads give the same result without ceil_mode.
 */
bool window_floor_pads(Pads *pads, const Facts *facts, const Node *node);

/* Listed or SAME. False where they are not known, or too many. `facts` may be NULL. */
bool window_pads(Pads *pads, const Facts *facts, const Node *node);
/* Whether any two amounts differ. */
bool pads_are_uneven(const Pads *pads);

/* Whether ceil_mode may let a last window reach beyond the padding. `facts` may be NULL. */
bool window_may_overhang(const Facts *facts, const Node *node);
/* Whether it may let one begin in the padding after the input, so that a runtime drops it. */
bool window_may_begin_in_padding(const Facts *facts, const Node *node);

#endif

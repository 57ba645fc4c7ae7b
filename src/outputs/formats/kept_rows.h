/* An output in which an NMS gives the numbers of the anchors that it keeps. */
#ifndef OUTPUTS_FORMATS_KEPT_ROWS_H
#define OUTPUTS_FORMATS_KEPT_ROWS_H

#include "outputs/formats/best_rows.h"

/* Zeroed, unless the output is one. */
KeptRows kept_rows_find(const Evidence *evidence, const Outlet *outlet, const BestRowList *best);

/* The image's anchors that it names, best first. Empty unless the reading fits. */
DetectionList kept_rows_decode(Arena *arena, const KeptRows *kept, const Reading *reading,
                               size_t image);

#endif

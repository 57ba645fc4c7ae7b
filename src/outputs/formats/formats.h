/* The layouts in which detectors present their boxes. Names of outputs never decide. */
#ifndef OUTPUTS_FORMATS_FORMATS_H
#define OUTPUTS_FORMATS_FORMATS_H

#include "outputs/evidence.h"
#include "outputs/reading.h"

struct BoxFormat {
    const char *name;
    /* Whether `boxes` is the output with this layout's boxes. Fills in all but `head->format`. */
    bool (*recognize)(Head *head, const Evidence *evidence, const Outlet *boxes);
    /* What a user would read from one image's rows, best first. The reading fits. */
    DetectionList (*decode)(Arena *arena, const Reading *reading, size_t image);
};

extern const BoxFormat format_selected_rows, format_selected_columns, format_anchor_rows,
    format_anchor_columns;

/* In the order in which they are tried; NULL after the last. */
const BoxFormat *box_format_at(size_t index);

/* By the first format that knows an output. */
Head head_recognize(const Evidence *evidence);

#endif

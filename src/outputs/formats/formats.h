/* The layouts in which detectors present their boxes. Names of outputs never decide. */
#ifndef OUTPUTS_FORMATS_FORMATS_H
#define OUTPUTS_FORMATS_FORMATS_H

#include "outputs/evidence.h"
#include "outputs/reading.h"

struct BoxFormat {
    const char *name;
    /* Whether `boxes` is the output with this layout's boxes. Finds them and their scores. */
    bool (*recognize)(Head *head, const Evidence *evidence, const Outlet *boxes);
    /* What a user would read from one image's rows, best first. The reading fits. */
    DetectionList (*decode)(Arena *arena, const Reading *reading, size_t image);
    bool knows_boxes; /* from dataflow or metadata, so that values can only contradict it */
};

extern const BoxFormat format_selected_rows, format_anchor_rows, format_labelled_rows,
    format_scored_rows, format_scored_columns;

/* In the order in which they are tried; NULL after the last. */
const BoxFormat *box_format_at(size_t index);

/* Without the shapes and values of the outputs that the head reads, so that no other takes them. */
Evidence evidence_beside(const Evidence *evidence, const Head *head);

/* By the first format that knows an output, and whose boxes the values bear out. */
Head head_recognize(const Evidence *evidence);

#endif

/* The tensor error of each part of each output, on one sample. */
#ifndef COMPARE_PARTS_H
#define COMPARE_PARTS_H

#include "compare/reference_outputs.h"
#include "compare/tensor_error.h"

/* Adds to `errors`, one for each of the layout's parts, comparing each row with that in its place.
 */
void parts_compare(TensorError *errors, const ReferenceOutputs *expected, const Reading *actual,
                   bool skips_head);

/* For rows that have changed places. */
void part_compare_rows(TensorError *sum, const OutputPart *part, const OutputRows *expected,
                       size_t expected_row, const OutputRows *actual, size_t actual_row);

#endif

/* A picture's labels, as objects that a detector should find. */
#ifndef COMPARE_TRUTH_H
#define COMPARE_TRUTH_H

#include "data/dataset.h"
#include "outputs/detection.h"
#include "outputs/head.h"

/* In the pixels of the model's input. */
Status truth_read(DetectionList *truth, Arena *arena, const Picture *picture, Task task,
                  Error *error);

#endif

/* A picture's labels, as objects that a detector should find. */
#ifndef COMPARE_TRUTH_H
#define COMPARE_TRUTH_H

#include "compare/detection.h"
#include "compare/head.h"
#include "data/dataset.h"

/* In the pixels of the model's input. */
Status truth_read(DetectionList *truth, Arena *arena, const Picture *picture, Task task,
                  Error *error);

#endif

/* Bringing what a model says of a picture to where another model, of another size, sees it. */
#ifndef COMPARE_RUNNING_REFRAME_H
#define COMPARE_RUNNING_REFRAME_H

#include "outputs/detection.h"
#include "outputs/run.h"

/* Whether the two were fed their pictures in different sizes or places. */
bool frames_differ(const ModelRun *a, const ModelRun *b);

/* From the pixels of one input to those of the other. */
Point point_reframe(Point point, const Picture *from, const Picture *to);
void detections_reframe(DetectionList *detections, const Picture *from, const Picture *to);

/*
 * Replaces each output of `run` that is a map of its pictures by the nearest values on the grid of
 * the reference's. `places` gives the run's output for each of the reference's, or is NULL.
 */
void maps_reframe(ModelRun *run, Arena *arena, const ModelRun *reference, const size_t *places);

#endif

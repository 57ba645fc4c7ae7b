/* What a head has beside boxes and scores, in their rows or in outputs of its own. */
#ifndef OUTPUTS_FORMATS_EXTRAS_H
#define OUTPUTS_FORMATS_EXTRAS_H

#include "outputs/evidence.h"
#include "outputs/head.h"

/* Adds any angle, keypoints, masks, count of rows and attributes, and sets the task. */
void extras_find(Head *head, const Evidence *evidence);

#endif

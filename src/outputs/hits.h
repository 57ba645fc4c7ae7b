/* The places at which a raw head sees something. */
#ifndef OUTPUTS_HITS_H
#define OUTPUTS_HITS_H

#include "outputs/reading.h"

typedef struct {
    uint32_t row, class_index; /* the best one there */
    float score;
} Hit;

/* One level of one run. */
typedef struct {
    const OutputRows *outputs; /* in the level's forms; NULL if the shapes are not those of it */
    size_t places;
    VECTOR(Hit) hits; /* by row; also those within THRESHOLD_MARGIN of counting */
} LevelHits;

LevelHits level_hits(Arena *arena, const Level *level, const Reading *reading);

#endif

/*
 * A detector that was cut before its decode: maps of scores, and beside them the terms that boxes
 * are made of. Nothing in the model says how, so its objects are only hits, places with a score.
 */
#ifndef OUTPUTS_RAW_HEAD_H
#define OUTPUTS_RAW_HEAD_H

#include "outputs/evidence.h"
#include "outputs/field.h"

enum { MOST_TERM_FIELDS = 6 };

/* One anchor at each place of one grid. */
typedef struct {
    ScoreFields scores;
    Field terms[MOST_TERM_FIELDS];
    size_t term_count;
} Level;

/* Empty, there is none. */
typedef VECTOR(Level) RawHead;

/* Among the outputs that have values in the runs. */
RawHead raw_head_find(Arena *arena, const Evidence *evidence);

bool raw_head_reads(const RawHead *raw_head, size_t output);

#endif

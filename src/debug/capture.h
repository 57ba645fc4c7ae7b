/* Fetching tensors from inside a run without the optimizer, even one that later fails. */
#ifndef DEBUG_CAPTURE_H
#define DEBUG_CAPTURE_H

#include "debug/isolation.h"
#include "debug/spool.h"
#include "infer/facts.h"
#include "runtime/taps.h"

#define LAST_SIGHTING SIZE_MAX

/* A value in a loop is computed many times; `sighting` says which, from 0. */
typedef struct {
    const Value *value;
    size_t sighting;
} Wanted;

typedef VECTOR(Wanted) WantedList;

typedef struct {
    /* One for each that was wanted; NULL if it was never computed, or is no array of numbers. */
    const Tensor **tensors;
    Arena arena;
    Spool spool;
} Capture;

/* The model is sorted. Only what the values need is run. Free the capture whatever the outcome. */
Status capture_tensors(Capture *capture, const Sandbox *sandbox, const Model *model,
                       const Facts *facts, const TensorList *inputs, const WantedList *wanted,
                       Error *error);
void capture_free(Capture *capture);

/*
 * Rewrites the model to show only `values`, in their order and without the optimizer. Tap 0 is the
 * end of the run, so theirs count from 1.
 */
Status taps_open_on_values(Taps **taps, const Sandbox *sandbox, Model *model,
                           const ValueList *values, Error *error);

/* Whether the runtime can show it to a tap. What inference cannot tell is nearly always so. */
bool fact_can_be_tapped(const Fact *fact);

#endif

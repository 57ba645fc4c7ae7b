/* How a float model answers to a few pictures in one form or another. */
#ifndef COMPARE_PREPROCESSING_PROBE_H
#define COMPARE_PREPROCESSING_PROBE_H

#include "compare/running/runner.h"
#include "data/pixels.h"

enum { PROBED_PICTURES = 6 };

typedef struct {
    Arena arena;
    RunSetup setup;
    const Progress *progress; /* for the caller to show; the setup has none */
    size_t indices[PROBED_PICTURES];
    Model *model;      /* a loadable copy */
    const Node *first; /* its first weighted layer, or NULL */
    ValueList taps;    /* that layer's output, if any, then those of some late layers */
    Session *session;
} PixelProbe;

/* Both are in decibels. */
typedef struct {
    /*
     * How much more the late layers differ between pictures than when a picture is dimmed or loses
     * contrast. Training teaches a model to ignore such changes, but only around the values that
     * it was trained on.
     */
    double steadiness;
    /* How far the first layer is from what its bias or its BatchNorm expects. */
    double misfit;
} Reaction;

/* Close it whether or not this succeeds. */
Status probe_open(PixelProbe *probe, const RunSetup *setup, const Model *model, Error *error);
/* Takes two runs for each picture. */
Status probe_ask(Reaction *reaction, PixelProbe *probe, const PixelForm *form, Error *error);
void probe_close(PixelProbe *probe);

#endif

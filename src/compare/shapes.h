/* Holds inferred shapes against those of a real run. */
#ifndef COMPARE_SHAPES_H
#define COMPARE_SHAPES_H

#include "infer/example.h"
#include "runtime/runtime.h"

typedef struct {
    const Value *value;
    const char *actual; /* printable: "float32[1,3]", and the elements if it is they that differ */
} Mismatch;

typedef struct {
    size_t runs;
    size_t compared; /* tensors of the main graph, in one run */
    Bindings sizes;  /* of the inputs, in the last run */
    VECTOR(Mismatch) mismatches;
} ShapeCheck;

/*
 * A clone that has every node's outputs among its own, and declares nothing that could sway the
 * runtime. Run it unoptimized.
 */
Status shape_probe_new(Model **probe, const Model *model, Error *error);

/*
 * A clone whose inputs are fixed, to make samples for; free it whatever the outcome. A runtime
 * would hold those sizes against branches that they never take.
 */
Status model_clone_at_sizes(Model **sized, const Model *model, const Facts *facts,
                            const Bindings *sizes, Error *error);

/* Adds one run of the probe to a check, which starts zeroed and lives in the arena. */
Status shape_check_run(ShapeCheck *check, Arena *arena, const Session *probe, const Model *model,
                       const Facts *facts, const TensorList *inputs, Error *error);

#endif

/* Where the time of a run goes, among the kernels that are left after the runtime's fusions. */
#ifndef DEBUG_PROFILE_H
#define DEBUG_PROFILE_H

#include "debug/isolation.h"

typedef enum {
    WORK_FLOAT,
    WORK_INTEGER,
    WORK_CONVERSION, /* Q, DQ and Cast */
    WORK_LAYOUT,     /* transposes and reorderings, many of them the runtime's own */
    WORK_KIND_COUNT
} WorkKind;

/* One node, or all of one operator and kind. The names are not yet printable. */
typedef struct {
    const char *node, *op_type;
    WorkKind kind;
    size_t count;
    double seconds; /* without that of its subgraphs */
} TimedWork;

typedef VECTOR(TimedWork) TimedWorkList;

typedef struct {
    size_t runs;
    double seconds; /* of one run: the sum of the nodes' medians */
    double kind_seconds[WORK_KIND_COUNT];
    TimedWorkList nodes, operators; /* the slowest first */
} Profile;

/* As in JSON: "conversion". */
const char *work_kind_name(WorkKind kind);

Status model_profile(Profile *profile, Arena *arena, const Sandbox *sandbox, const Model *model,
                     const TensorList *inputs, Error *error);

#endif

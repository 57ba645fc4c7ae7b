/* Running models on ONNX Runtime, which is loaded only when it is needed. */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include "ir/model.h"

typedef struct Runtime Runtime;
typedef struct Session Session;

typedef struct {
    const char *name;
    const Tensor *tensor;
} NamedTensor;

typedef VECTOR(NamedTensor) TensorList;

/* NULL when no tensor has that name. */
static inline const Tensor *tensors_find(const TensorList *tensors, const char *name)
{
    for (size_t i = 0; i < tensors->count; i++)
        if (same_string(tensors->items[i].name, name))
            return tensors->items[i].tensor;
    return NULL;
}

typedef enum {
    OPTIMIZE_ALL,  /* a default session, as users will have */
    OPTIMIZE_NONE, /* every node runs as written */
} Optimization;

typedef struct {
    Optimization optimization;
    size_t threads;       /* within one run; 0 is one for each core */
    const char *provider; /* such as "cuda"; NULL is the CPU */
    /* If set, each run is timed, into a file whose path begins so. */
    const char *profile_prefix;
    /* As a user's program would: from a file, and with no known fault of the runtime's averted. */
    bool is_unaided;
    const char *skipped_optimizer; /* by the runtime's name for it; or NULL */
    const char *optimized_path;    /* if set, the graph that the session runs is saved there */
} SessionOptions;

/*
 * Tries `library`; if that is NULL, ONNX_PREFLIGHT_RUNTIME, then the copy installed with the tools,
 * then the system's. Call it before starting threads: it sets an environment variable.
 */
Status runtime_open(Runtime **runtime, const char *library, Error *error);
const char *runtime_version(const Runtime *runtime);
/* After its sessions. Accepts NULL. */
void runtime_free(Runtime *runtime);

/* The model may be edited or freed afterwards. `options` may be NULL. */
Status session_open(Session **session, Runtime *runtime, const Model *model,
                    const SessionOptions *options, Error *error);
void session_free(Session *session);

/* The outputs of one run, in the graph's order. */
typedef struct {
    TensorList
        outputs; /* `tensor` is NULL for a sequence, a map or strings; payloads are aligned */
    Arena arena;
    const Session *session;
    void *handles;
} Results;

/*
 * Inputs that the model does not have are passed over. Several threads may run one session at
 * once. Free the results before the session, whether or not the run succeeded.
 */
Status session_run(Results *results, const Session *session, const TensorList *inputs,
                   Error *error);
/*
 * Gives each sequence or map of numbers a tensor: its elements joined along their first axis, or
 * flattened if their shapes do not allow that.
 */
Status results_join_sequences(Results *results, Error *error);
void results_free(Results *results);

/* Ends the timing that `profile_prefix` began, and moves the runtime's record to `path`. */
Status session_save_profile(Session *session, const char *path, Error *error);

#endif

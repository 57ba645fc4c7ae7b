/* What the files of this folder share: ONNX Runtime's C API. */
#ifndef RUNTIME_ORT_H
#define RUNTIME_ORT_H

#include <onnxruntime_c_api.h>

#include "runtime/runtime.h"

/* Releases from 1.12 on have it. Nothing hides the table's newer functions: call none of them. */
enum { API_VERSION = 12 };

struct Runtime {
    const OrtApi *api;
    OrtEnv *environment;
    OrtMemoryInfo *memory;
    const char *version;
    void *library;
};

struct Session {
    const Runtime *runtime;
    OrtSession *handle;
    Arena arena;
    StringList inputs, outputs;
};

/* Turns the result of a call into a status, and releases it. */
Status ort_check(const Runtime *runtime, OrtStatus *result, Error *error);

#define ORT_TRY(runtime, call) TRY(ort_check((runtime), (runtime)->api->call, error))

/* A value that borrows the tensor's payload, or an aligned copy of it in the arena. */
Status ort_wrap(OrtValue **value, Arena *arena, const Runtime *runtime, const Tensor *tensor,
                Error *error);
/* A tensor that borrows the value's contents, or NULL if they are not an array of numbers. */
Status ort_unwrap(const Tensor **tensor, Arena *arena, const Runtime *runtime, OrtValue *value,
                  Error *error);

Status ort_add_provider(OrtSessionOptions *options, const Runtime *runtime, const char *name,
                        Error *error);

/* As session_open, with operators of our own, or NULL. */
Status ort_open_session(Session **session, Runtime *runtime, const Model *model,
                        const SessionOptions *options, OrtCustomOpDomain *operators, Error *error);

/* Loads the model under options that the caller has set. */
Status ort_load(OrtSession **session, const Runtime *runtime, const Model *model,
                OrtSessionOptions *options, bool is_unaided, Error *error);

#endif

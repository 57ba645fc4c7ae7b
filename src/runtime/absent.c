/* Takes the folder's place when configure found no ONNX Runtime header. */
#include "runtime/taps.h"

static Status refuse(Error *error)
{
    error_set(error, STATUS_UNSUPPORTED, "this build cannot run models: it lacks ONNX Runtime");
    return error_hint(error, "build with ./bootstrap install, or configure --with-onnxruntime");
}

Status runtime_open(Runtime **runtime, const char *library, Error *error)
{
    (void)library;
    *runtime = NULL;
    return refuse(error);
}

const char *runtime_version(const Runtime *runtime)
{
    (void)runtime;
    return "";
}

void runtime_free(Runtime *runtime)
{
    (void)runtime;
}

Status session_open(Session **session, Runtime *runtime, const Model *model,
                    const SessionOptions *options, Error *error)
{
    (void)runtime, (void)model, (void)options;
    *session = NULL;
    return refuse(error);
}

void session_free(Session *session)
{
    (void)session;
}

Status session_run(Results *results, const Session *session, const TensorList *inputs, Error *error)
{
    (void)session, (void)inputs;
    *results = (Results){0};
    return refuse(error);
}

Status results_join_sequences(Results *results, Error *error)
{
    (void)results;
    return refuse(error);
}

Status session_save_profile(Session *session, const char *path, Error *error)
{
    (void)session, (void)path;
    return refuse(error);
}

void results_free(Results *results)
{
    (void)results;
}

Status taps_open(Taps **taps, Runtime *runtime, Model *model, const ValueList *inner,
                 const SessionOptions *options, Error *error)
{
    (void)runtime, (void)model, (void)inner, (void)options;
    *taps = NULL;
    return refuse(error);
}

void taps_free(Taps *taps)
{
    (void)taps;
}

Status taps_run(const Taps *taps, const TensorList *inputs, TapReader *reader, void *user,
                Error *error)
{
    (void)taps, (void)inputs, (void)reader, (void)user;
    return refuse(error);
}

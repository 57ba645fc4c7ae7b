#include <stdio.h>

#include "base/memory.h"
#include "ir/query.h"
#include "runtime/ort.h"

enum { MOST_THREADS = 1024 };

static Status configure(OrtSessionOptions *settings, const Runtime *runtime,
                        const SessionOptions *options, OrtCustomOpDomain *operators, Error *error)
{
    ORT_TRY(runtime, SetIntraOpNumThreads(settings, (int)MIN(options->threads, MOST_THREADS)));
    /* Threads spin within a run, as by default, but not after it: that would slow the next. */
    ORT_TRY(runtime, AddSessionConfigEntry(settings, "session.force_spinning_stop", "1"));
    if (options->optimization == OPTIMIZE_NONE)
        ORT_TRY(runtime, SetSessionGraphOptimizationLevel(settings, ORT_DISABLE_ALL));
    /* A pattern is a second copy of a run's memory, which the arena holds already. */
    ORT_TRY(runtime, DisableMemPattern(settings));
    if (options->profile_prefix)
        ORT_TRY(runtime, EnableProfiling(settings, options->profile_prefix));
    if (options->skipped_optimizer)
        ORT_TRY(runtime,
                AddSessionConfigEntry(settings, "optimization.disable_specified_optimizers",
                                      options->skipped_optimizer));
    if (options->optimized_path)
        ORT_TRY(runtime, SetOptimizedModelFilePath(settings, options->optimized_path));
    if (operators)
        ORT_TRY(runtime, AddCustomOpDomain(settings, operators));
    return options->provider ? ort_add_provider(settings, runtime, options->provider, error)
                             : STATUS_OK;
}

static void list_ports(StringList *names, Arena *arena, const PortList *ports, bool skips_constants)
{
    for (size_t i = 0; i < ports->count; i++)
        if (!skips_constants || !value_constant(ports->items[i].value))
            VECTOR_PUSH(arena, names, arena_strdup(arena, ports->items[i].value->name));
}

static Status start(Session *session, const Model *model, const SessionOptions *options,
                    OrtCustomOpDomain *operators, Error *error)
{
    const Runtime *runtime = session->runtime;
    list_ports(&session->inputs, &session->arena, &model->graph->inputs, true);
    list_ports(&session->outputs, &session->arena, &model->graph->outputs, false);
    TRY(arena_status(&session->arena, error));
    OrtSessionOptions *settings;
    ORT_TRY(runtime, CreateSessionOptions(&settings));
    Status status = configure(settings, runtime, options, operators, error);
    if (status == STATUS_OK)
        status = ort_load(&session->handle, runtime, model, settings, options->is_unaided, error);
    runtime->api->ReleaseSessionOptions(settings);
    return status;
}

Status ort_open_session(Session **session, Runtime *runtime, const Model *model,
                        const SessionOptions *options, OrtCustomOpDomain *operators, Error *error)
{
    *session = memory_new(1, sizeof **session);
    if (!*session)
        return fail_memory(error);
    (*session)->runtime = runtime;
    Status status =
        start(*session, model, options ? options : &(SessionOptions){0}, operators, error);
    if (status != STATUS_OK) {
        session_free(*session);
        *session = NULL;
    }
    return status;
}

Status session_open(Session **session, Runtime *runtime, const Model *model,
                    const SessionOptions *options, Error *error)
{
    return ort_open_session(session, runtime, model, options, NULL, error);
}

void session_free(Session *session)
{
    if (!session)
        return;
    if (session->handle)
        session->runtime->api->ReleaseSession(session->handle);
    arena_free(&session->arena);
    memory_free(session);
}

typedef struct {
    const char **names;
    OrtValue **values;
    size_t count;
} Feed;

static Status fill_feed(Feed *feed, Arena *arena, const Session *session, const TensorList *inputs,
                        Error *error)
{
    feed->names = ARENA_ARRAY(arena, const char *, session->inputs.count);
    feed->values = ARENA_ARRAY(arena, OrtValue *, session->inputs.count);
    if (!feed->names || !feed->values)
        return fail_memory(error);
    for (size_t i = 0; i < session->inputs.count; i++) {
        const Tensor *tensor = tensors_find(inputs, session->inputs.items[i]);
        if (!tensor)
            continue;
        TRY(ort_wrap(&feed->values[feed->count], arena, session->runtime, tensor, error));
        feed->names[feed->count++] = session->inputs.items[i];
    }
    return STATUS_OK;
}

static Status run(Results *results, const Session *session, const Feed *feed, Error *error)
{
    const Runtime *runtime = session->runtime;
    const StringList *names = &session->outputs;
    OrtValue **values = ARENA_ARRAY(&results->arena, OrtValue *, names->count);
    if (!values)
        return fail_memory(error);
    results->handles = values;
    ORT_TRY(runtime, Run(session->handle, NULL, feed->names, (const OrtValue *const *)feed->values,
                         feed->count, names->items, names->count, values));
    for (size_t i = 0; i < names->count; i++) {
        NamedTensor output = {.name = names->items[i]};
        TRY(ort_unwrap(&output.tensor, &results->arena, runtime, values[i], error));
        VECTOR_PUSH(&results->arena, &results->outputs, output);
    }
    return arena_status(&results->arena, error);
}

Status session_run(Results *results, const Session *session, const TensorList *inputs, Error *error)
{
    *results = (Results){.session = session};
    Feed feed = {0};
    Status status = fill_feed(&feed, &results->arena, session, inputs, error);
    if (status == STATUS_OK)
        status = run(results, session, &feed, error);
    for (size_t i = 0; i < feed.count; i++)
        session->runtime->api->ReleaseValue(feed.values[i]);
    return status;
}

void results_free(Results *results)
{
    OrtValue **values = results->handles;
    for (size_t i = 0; values && i < results->session->outputs.count; i++)
        results->session->runtime->api->ReleaseValue(values[i]);
    arena_free(&results->arena);
    *results = (Results){0};
}

Status session_save_profile(Session *session, const char *path, Error *error)
{
    OrtAllocator *allocator;
    char *written;
    ORT_TRY(session->runtime, GetAllocatorWithDefaultOptions(&allocator));
    ORT_TRY(session->runtime, SessionEndProfiling(session->handle, allocator, &written));
    Status status =
        rename(written, path) == 0 ? STATUS_OK : fail_errno(error, "cannot write %s", path);
    allocator->Free(allocator, written);
    return status;
}

/* The runtime's profiler writes an array of events, each when it ends, with times in microseconds.
 */
#include "debug/profile.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/path.h"
#include "base/scratch_folder.h"
#include "base/sort.h"
#include "debug/child.h"

/* The first run allocates, and is not counted. The events of many runs would fill memory. */
enum { MOST_RUNS = 9, MOST_NODE_EVENTS = 20000 };

static const double enough_seconds = 3, microsecond = 1e-6;

typedef struct {
    const Sandbox *sandbox;
    const Model *model;
    const TensorList *inputs;
    const char *prefix, *path; /* the runtime's name for the file begins with the one */
} Profiler;

typedef struct {
    TimedWork work;
    double seconds[MOST_RUNS];
} Timings;

typedef struct {
    double start, length;
} Span;

typedef struct {
    Arena *arena;
    Table by_name;
    VECTOR(Timings *) nodes;
    VECTOR(Span) spans; /* of the nodes that no later one encloses so far */
    size_t runs;        /* that have ended, the first included */
} Reader;

const char *work_kind_name(WorkKind kind)
{
    static const char *const names[] = {"float", "integer", "conversion", "layout"};
    return names[kind];
}

static Status run_repeatedly(void *user, Isolation *isolation, Error *error)
{
    const Profiler *profiler = user;
    SessionOptions options = profiler->sandbox->session;
    options.profile_prefix = profiler->prefix;
    Session *session;
    isolation_begin_load(isolation);
    TRY(session_open(&session, profiler->sandbox->runtime, profiler->model, &options, error));
    size_t runs = MIN(MOST_RUNS, 1 + MOST_NODE_EVENTS / (profiler->model->nodes.count + 1));
    double deadline = clock_seconds() + enough_seconds;
    for (size_t run = 0; run <= runs && (run < 2 || clock_seconds() < deadline); run++) {
        Results results;
        isolation_begin_run(isolation, 0);
        TRY(session_run(&results, session, profiler->inputs, error));
        results_free(&results);
    }
    isolation_begin_own_work(isolation);
    return session_save_profile(session, profiler->path, error);
}

static bool is_among(const char *word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (same_string(word, words[i]))
            return true;
    return false;
}

/* A list of ports is like [{"float": [1, 3, 8, 8]}]. */
static const char *first_type(const json_t *arguments, const char *key)
{
    json_t *port = json_array_get(json_object_get(arguments, key), 0);
    const char *type = json_object_iter_key(json_object_iter(port));
    return type ? type : "float";
}

static bool is_float(const char *type)
{
    return strstr(type, "loat") || same_string(type, "double");
}

static WorkKind kind_of(const char *op_type, const json_t *arguments)
{
    static const char *const conversions[] = {"QuantizeLinear", "DequantizeLinear",
                                              "DynamicQuantizeLinear", "Cast"};
    static const char *const layouts[] = {"Transpose", "ReorderInput", "ReorderOutput",
                                          "MemcpyFromHost", "MemcpyToHost"};
    if (is_among(op_type, conversions, COUNT_OF(conversions)))
        return WORK_CONVERSION;
    if (is_among(op_type, layouts, COUNT_OF(layouts)))
        return WORK_LAYOUT;
    /* QLinearConcat begins with a scale, and the dynamic kernels quantize their own input. */
    if (starts_with(op_type, "QLinear") || starts_with(op_type, "DynamicQuantize"))
        return WORK_INTEGER;
    /* Where, If and Loop begin with a condition or a count. */
    const char *input = first_type(arguments, "input_type_shape");
    bool makes_floats = is_float(first_type(arguments, "output_type_shape"));
    return is_float(input) || (makes_floats && !strstr(input, "int8")) ? WORK_FLOAT : WORK_INTEGER;
}

static const char *string_at(const json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

static double own_seconds(Reader *reader, const json_t *event)
{
    Span span = {json_number_value(json_object_get(event, "ts")),
                 json_number_value(json_object_get(event, "dur"))};
    double own = span.length;
    while (reader->spans.count > 0 &&
           reader->spans.items[reader->spans.count - 1].start >= span.start)
        own -= reader->spans.items[--reader->spans.count].length;
    VECTOR_PUSH(reader->arena, &reader->spans, span);
    return MAX(own, 0) * microsecond;
}

static void read_event(Reader *reader, const json_t *event)
{
    static const char suffix[] = "_kernel_time";
    const char *name = string_at(event, "name");
    size_t length = strlen(name) - MIN(strlen(name), strlen(suffix));
    reader->runs += same_string(name, "model_run");
    if (!same_string(name + length, suffix) || reader->runs == 0 || reader->runs > MOST_RUNS)
        return;
    Timings *timings = table_get(&reader->by_name, name);
    if (!timings && (timings = ARENA_NEW(reader->arena, Timings))) {
        const json_t *arguments = json_object_get(event, "args");
        const char *op_type = arena_strdup(reader->arena, string_at(arguments, "op_name"));
        timings->work = (TimedWork){arena_strndup(reader->arena, name, length), op_type,
                                    kind_of(op_type, arguments), 1, 0};
        table_put(&reader->by_name, reader->arena, arena_strdup(reader->arena, name), timings);
        VECTOR_PUSH(reader->arena, &reader->nodes, timings);
    }
    if (timings)
        timings->seconds[reader->runs - 1] += own_seconds(reader, event);
}

/* One event a line. The runtime does not escape names, so a line may not be JSON. */
static Status read_events(Reader *reader, const char *path, Error *error)
{
    Mapping file;
    TRY(mapping_open(&file, path, error));
    const char *line = (const char *)file.bytes.data, *end = line + file.bytes.size;
    while (line < end) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        size_t length = (size_t)((newline ? newline : end) - line);
        json_t *event = json_loadb(line, length, JSON_DISABLE_EOF_CHECK, NULL);
        read_event(reader, event);
        json_decref(event);
        line += length + 1;
    }
    mapping_close(&file);
    return arena_status(reader->arena, error);
}

static int slowest_first(const void *left, const void *right)
{
    return compare_reals(&((const TimedWork *)right)->seconds, &((const TimedWork *)left)->seconds);
}

static void add_node(Profile *profile, Arena *arena, TimedWork node)
{
    VECTOR_PUSH(arena, &profile->nodes, node);
    profile->seconds += node.seconds;
    profile->kind_seconds[node.kind] += node.seconds;
    for (size_t i = 0; i < profile->operators.count; i++) {
        TimedWork *total = &profile->operators.items[i];
        if (total->kind == node.kind && same_string(total->op_type, node.op_type)) {
            total->count++;
            total->seconds += node.seconds;
            return;
        }
    }
    node.node = NULL;
    VECTOR_PUSH(arena, &profile->operators, node);
}

static Status profile_in(Profile *profile, Arena *arena, Profiler *profiler, const char *folder,
                         Error *error)
{
    profiler->prefix = path_join(arena, folder, "run");
    profiler->path = path_join(arena, folder, "events.json");
    TRY(arena_status(arena, error));
    Symptom symptom;
    TRY(isolate(&symptom, profiler->sandbox, 1, run_repeatedly, profiler, error));
    if (symptom.kind != FAULT_NONE)
        return fail(error, STATUS_UNSUPPORTED, "cannot profile the model: %s", symptom.message);
    Reader reader = {.arena = arena};
    TRY(read_events(&reader, profiler->path, error));
    /* The runtime stops recording at a million events, which a long loop may reach. */
    if (reader.runs < 2)
        return fail(error, STATUS_UNSUPPORTED,
                    "cannot profile the model: a run has too many steps");
    profile->runs = MIN(reader.runs - 1, MOST_RUNS);
    for (size_t i = 0; i < reader.nodes.count; i++) {
        Timings *timings = reader.nodes.items[i];
        sort_reals(timings->seconds, profile->runs);
        timings->work.seconds = timings->seconds[(profile->runs - 1) / 2];
        add_node(profile, arena, timings->work);
    }
    TRY(arena_status(arena, error));
    if (profile->nodes.count > 0) {
        qsort(profile->nodes.items, profile->nodes.count, sizeof(TimedWork), slowest_first);
        qsort(profile->operators.items, profile->operators.count, sizeof(TimedWork), slowest_first);
    }
    return STATUS_OK;
}

Status model_profile(Profile *profile, Arena *arena, const Sandbox *sandbox, const Model *model,
                     const TensorList *inputs, Error *error)
{
    *profile = (Profile){0};
    sigset_t former = interrupts_hold();
    ScratchFolder folder;
    Status status = scratch_folder_make(&folder, error);
    if (status == STATUS_OK)
        status = profile_in(profile, arena, &(Profiler){sandbox, model, inputs, NULL, NULL},
                            folder.path, error);
    scratch_folder_remove(&folder);
    interrupts_release(&former);
    return status;
}

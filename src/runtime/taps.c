/* A tap is a custom operator that takes a tensor, its own number and the address of a Watch. */
#include "runtime/taps.h"

#include "base/memory.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "runtime/ort.h"

#define TAP_DOMAIN "onnx-preflight"
#define TAP_OPERATOR "Tap"

enum { TAP_TENSOR, TAP_NUMBER, TAP_WATCH, TAP_AFTER, TAP_INPUTS };

struct Taps {
    OrtCustomOp operation; /* first, so that the runtime's pointer to it leads here */
    const Runtime *runtime;
    OrtCustomOpDomain *domain;
    Session *session;
    Arena arena;
    const char *watch_input;
};

/* One run. */
typedef struct {
    TapReader *reader;
    void *user;
    Status status;
    Error *error;
} Watch;

typedef union {
    Watch *watch;
    int64_t bits;
} Address;

static Status read_integer(int64_t *integer, const Runtime *runtime,
                           const OrtKernelContext *context, size_t input, Error *error)
{
    const OrtValue *value;
    void *data;
    ORT_TRY(runtime, KernelContext_GetInput(context, input, &value));
    ORT_TRY(runtime, GetTensorMutableData((OrtValue *)value, &data));
    memcpy(integer, data, sizeof *integer);
    return STATUS_OK;
}

static Status show(const Watch *watch, Arena *arena, const Runtime *runtime,
                   OrtKernelContext *context, Error *error)
{
    int64_t number;
    const OrtValue *value;
    const Tensor *tensor;
    TRY(read_integer(&number, runtime, context, TAP_NUMBER, error));
    ORT_TRY(runtime, KernelContext_GetInput(context, TAP_TENSOR, &value));
    TRY(ort_unwrap(&tensor, arena, runtime, (OrtValue *)value, error));
    return tensor ? watch->reader(watch->user, (size_t)number, tensor, error) : STATUS_OK;
}

/* The output is empty. It is there so that no optimizer takes the tap for dead. */
static Status start_tap(Address *address, const Runtime *runtime, OrtKernelContext *context,
                        Error *error)
{
    OrtValue *output;
    TRY(read_integer(&address->bits, runtime, context, TAP_WATCH, error));
    ORT_TRY(runtime, KernelContext_GetOutput(context, 0, (const int64_t[]){0}, 1, &output));
    return STATUS_OK;
}

static void compute(void *kernel, OrtKernelContext *context)
{
    const Taps *taps = kernel;
    Address address = {0};
    Error error;
    /* The run itself then fails, for want of an output. */
    if (start_tap(&address, taps->runtime, context, &error) != STATUS_OK)
        return;
    Watch *watch = address.watch;
    Arena arena = {0};
    if (watch->status == STATUS_OK)
        watch->status = show(watch, &arena, taps->runtime, context, watch->error);
    arena_free(&arena);
}

static void *create_kernel(const OrtCustomOp *operation, const OrtApi *api,
                           const OrtKernelInfo *info)
{
    (void)api, (void)info;
    return (void *)operation;
}

static void destroy_kernel(void *kernel)
{
    (void)kernel;
}

static const char *operator_name(const OrtCustomOp *operation)
{
    (void)operation;
    return TAP_OPERATOR;
}

static const char *on_the_cpu(const OrtCustomOp *operation)
{
    (void)operation;
    return NULL;
}

static size_t input_count(const OrtCustomOp *operation)
{
    (void)operation;
    return TAP_INPUTS;
}

static size_t output_count(const OrtCustomOp *operation)
{
    (void)operation;
    return 1;
}

static ONNXTensorElementDataType input_type(const OrtCustomOp *operation, size_t index)
{
    (void)operation;
    return index == TAP_TENSOR ? ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED
                               : ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64;
}

static ONNXTensorElementDataType output_type(const OrtCustomOp *operation, size_t index)
{
    (void)operation, (void)index;
    return ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64;
}

static OrtCustomOpInputOutputCharacteristic required(const OrtCustomOp *operation, size_t index)
{
    (void)operation, (void)index;
    return INPUT_OUTPUT_REQUIRED;
}

static const OrtCustomOp tap_operation = {
    .version = API_VERSION,
    .CreateKernel = create_kernel,
    .GetName = operator_name,
    .GetExecutionProviderType = on_the_cpu,
    .GetInputType = input_type,
    .GetInputTypeCount = input_count,
    .GetOutputType = output_type,
    .GetOutputTypeCount = output_count,
    .KernelCompute = compute,
    .KernelDestroy = destroy_kernel,
    .GetInputCharacteristic = required,
    .GetOutputCharacteristic = required,
};

/* A tap trusts the address that it is given, so a model may not bring its own. */
static Status refuse_foreign_taps(const Model *model, Error *error)
{
    for (size_t id = 0; id < model->nodes.count; id++) {
        const Node *node = model->nodes.items[id];
        if (!node->is_removed && same_string(node->domain, TAP_DOMAIN))
            return fail(error, STATUS_UNSUPPORTED, "the domain '%s' is reserved", TAP_DOMAIN);
    }
    return STATUS_OK;
}

/* `after` is the result of a tap that runs before it, or NULL. */
static Value *build_tap(Value *value, size_t place, Graph *graph, Value *watch, Value *after)
{
    Builder builder = {graph, NULL, "tap"};
    Value *number = build_scalar(&builder, "number", ELEMENT_INT64, (double)place);
    Value *done = BUILD(&builder, TAP_OPERATOR, value, number, watch, after ? after : number);
    node_set_operator(producer_of(done), TAP_DOMAIN, TAP_OPERATOR);
    return done;
}

static void add_taps(Taps *taps, Model *model, const ValueList *inner)
{
    Graph *graph = model->graph;
    Value *watch = value_new(graph, fresh_value_name(model, "watch"));
    graph_add_input(graph, watch, type_tensor(&model->arena, ELEMENT_INT64, 0, NULL));
    taps->watch_input = watch ? arena_strdup(&taps->arena, watch->name) : NULL;
    model_set_opset(model, TAP_DOMAIN, 1);

    const Type *empty = type_tensor(&model->arena, ELEMENT_INT64, 1, (const int64_t[]){0});
    /* The runtime works towards the last node first, so that must be the earliest tap. */
    for (size_t i = graph->outputs.count; i-- > 0;) {
        graph_set_output(graph, i, build_tap(graph->outputs.items[i].value, i, graph, watch, NULL));
        port_set_type(&graph->outputs.items[i], empty);
    }
    /* A chain keeps their order too, and the runtime sorts it in linear time, not quadratic. */
    Value *last = NULL;
    for (size_t i = 0; i < inner->count; i++) {
        Value *value = inner->items[i];
        if (!value->is_removed)
            last = build_tap(value, graph->outputs.count + i, value->graph, watch,
                             last && last->graph == value->graph ? last : NULL);
    }
}

static Status start(Taps *taps, Runtime *runtime, Model *model, const ValueList *inner,
                    const SessionOptions *options, Error *error)
{
    *taps = (Taps){.operation = tap_operation, .runtime = runtime};
    TRY(refuse_foreign_taps(model, error));
    add_taps(taps, model, inner);
    TRY(model_status(model, error));
    TRY(arena_status(&taps->arena, error));
    ORT_TRY(runtime, CreateCustomOpDomain(TAP_DOMAIN, &taps->domain));
    ORT_TRY(runtime, CustomOpDomain_Add(taps->domain, &taps->operation));
    return ort_open_session(&taps->session, runtime, model, options, taps->domain, error);
}

Status taps_open(Taps **taps, Runtime *runtime, Model *model, const ValueList *inner,
                 const SessionOptions *options, Error *error)
{
    *taps = memory_new(1, sizeof **taps);
    if (!*taps)
        return fail_memory(error);
    Status status = start(*taps, runtime, model, inner, options, error);
    if (status != STATUS_OK) {
        taps_free(*taps);
        *taps = NULL;
    }
    return status;
}

void taps_free(Taps *taps)
{
    if (!taps)
        return;
    session_free(taps->session);
    if (taps->domain)
        taps->runtime->api->ReleaseCustomOpDomain(taps->domain);
    arena_free(&taps->arena);
    memory_free(taps);
}

Status taps_run(const Taps *taps, const TensorList *inputs, TapReader *reader, void *user,
                Error *error)
{
    Watch watch = {reader, user, STATUS_OK, error};
    Address address = {&watch};
    Arena arena = {0};
    TensorList all = {0};
    const Tensor *bits = tensor_view(&arena, ELEMENT_INT64, 0, NULL, &address.bits);
    /* First, so that it wins over a sample's tensor of the same name. */
    VECTOR_PUSH(&arena, &all, (NamedTensor){taps->watch_input, bits});
    for (size_t i = 0; i < inputs->count; i++)
        VECTOR_PUSH(&arena, &all, inputs->items[i]);
    Results results = {0};
    Status status = arena_status(&arena, error);
    if (status == STATUS_OK)
        status = session_run(&results, taps->session, &all, error);
    results_free(&results);
    arena_free(&arena);
    return status == STATUS_OK ? watch.status : status;
}

/*
 * What is written must be right in a default session, of each runtime at hand. HUNT_SEEDS sets how
 * many networks are tried, and HUNT_RUNTIMES lists further libraries, separated by colons.
 */
#include <math.h>
#include <stdlib.h>

#include "compare/tensor_error.h"
#include "quant/quant.h"
#include "target/ort_quirks.h"
#include "tests/hunt/random_network.h"
#include "tests/passes/expect.h"

enum { USUAL_SEEDS = 60, SEEDS_PER_TEST = 10, SAMPLES = 8 };

static const double rounding = 1e-3;
static VECTOR(Runtime *) runtimes;

static void add_runtime(const char *library)
{
    Runtime *runtime;
    assert_ok(runtime_open(&runtime, library, &test_error));
    VECTOR_PUSH(&test_arena, &runtimes, runtime);
}

static void open_runtimes(void)
{
    add_runtime(NULL);
    for (const char *rest = getenv("HUNT_RUNTIMES"); rest && *rest; rest += strspn(rest, ":")) {
        size_t length = strcspn(rest, ":");
        add_runtime(arena_strndup(&test_arena, rest, length));
        rest += length;
    }
}

static void close_runtimes(void)
{
    for (size_t i = 0; i < runtimes.count; i++)
        runtime_free(runtimes.items[i]);
    memset(&runtimes, 0, sizeof runtimes);
}

typedef struct {
    const char *label;
    Model *model; /* as it was drawn */
    Dataset *noise;
    Sample sample;
    bool is_usable; /* ONNX's inference miscounts some pools, and then refuses what follows */
    TensorList expected;
} Network;

static Status run_once(TensorList *outputs, const Network *network, Runtime *runtime,
                       const Model *model, Optimization optimization)
{
    Session *session;
    Results results;
    const SessionOptions options = {.optimization = optimization, .threads = 1};
    TRY(session_open(&session, runtime, model, &options, &test_error));
    Status status = session_run(&results, session, &network->sample.inputs, &test_error);
    *outputs = (TensorList){0};
    for (size_t i = 0; i < results.outputs.count; i++)
        VECTOR_PUSH(
            &test_arena, outputs,
            (NamedTensor){.tensor = tensor_copy(&test_arena, results.outputs.items[i].tensor)});
    results_free(&results);
    session_free(session);
    return status;
}

/* The relative error of the worst output; infinite for another shape or a failed run. */
static double error_of(const Model *model, const Network *network, Runtime *runtime,
                       Optimization optimization)
{
    const TensorList *expected = &network->expected;
    TensorList actual;
    if (run_once(&actual, network, runtime, model, optimization) != STATUS_OK ||
        actual.count != expected->count)
        return INFINITY;
    double worst = 0;
    for (size_t i = 0; i < expected->count; i++) {
        const Tensor *want = expected->items[i].tensor, *got = actual.items[i].tensor;
        if (!tensor_same_shape(want, got))
            return INFINITY;
        TensorError error = {0};
        for (size_t k = 0; k < want->count; k++)
            tensor_error_add_element(&error, want, k, got, k);
        worst = MAX(worst, tensor_error_relative(&error));
    }
    return worst;
}

/* As a norm of nearly equal values does, or a difference of them. Any rewrite would seem wrong. */
static bool magnifies_rounding(Network network)
{
    static const double nudge = 1e-6;
    const TensorList inputs = network.sample.inputs;
    network.sample.inputs = (TensorList){0};
    for (size_t i = 0; i < inputs.count; i++) {
        Tensor *nudged = tensor_copy(&test_arena, inputs.items[i].tensor);
        for (size_t k = 0; element_is_float(nudged->type) && k < nudged->count; k++)
            tensor_set_real(nudged, k, tensor_real(nudged, k) * (1 + nudge));
        VECTOR_PUSH(&test_arena, &network.sample.inputs,
                    (NamedTensor){.name = inputs.items[i].name, .tensor = nudged});
    }
    return error_of(network.model, &network, runtimes.items[0], OPTIMIZE_NONE) > rounding / 2;
}

static Network network_open(int seed)
{
    Network network = {.label = arena_printf(&test_arena, "seed %d", seed),
                       .model = sketch("%s", random_network((uint64_t)seed))};
    const DataOptions noise = {.random = true, .limit = SAMPLES};
    assert_ok(dataset_open(&network.noise, network.model, &noise, &test_error));
    assert_ok(dataset_load(&network.sample, &test_arena, network.noise, 0, &test_error));
    network.is_usable = run_once(&network.expected, &network, runtimes.items[0], network.model,
                                 OPTIMIZE_NONE) == STATUS_OK &&
                        !magnifies_rounding(network);
    return network;
}

/*
 * A quantized model has an `allowance`, as integer kernels round otherwise than the float nodes
 * that they stand for. A runtime that gets the drawn network wrong, even unoptimized, has no say.
 */
static void assert_right_by_default(const Model *written, const Network *network, double allowance)
{
    for (size_t i = 0; network->is_usable && i < runtimes.count; i++) {
        Runtime *runtime = runtimes.items[i];
        if (i > 0 && error_of(network->model, network, runtime, OPTIMIZE_NONE) > rounding)
            continue;
        test_error.message[0] = '\0';
        double plain = error_of(written, network, runtime, OPTIMIZE_NONE);
        double fused = error_of(written, network, runtime, OPTIMIZE_ALL);
        bool is_right =
            isfinite(plain) && isfinite(fused) &&
            (allowance > 0 ? fused <= 2 * plain + allowance : MAX(plain, fused) <= rounding);
        ck_assert_msg(is_right, "%s: on %s the error is %g, and %g without the optimizer. %s",
                      network->label, runtime_version(runtime), fused, plain, test_error.message);
    }
}

static Model *pruned(const Network *network, int seed, bool shields)
{
    static const int64_t opsets[] = {0, 19, 21};
    Model *model;
    assert_ok(model_clone(&model, network->model, &test_error));
    const PruneOptions options = {.opset = opsets[(size_t)seed % COUNT_OF(opsets)],
                                  .shield = shields};
    prune_checked(test_keep(model), &options);
    return model;
}

START_TEST(pruned_networks_are_right_by_default)
{
    for (int seed = _i * SEEDS_PER_TEST; seed < (_i + 1) * SEEDS_PER_TEST; seed++) {
        Network network = network_open(seed);
        assert_right_by_default(pruned(&network, seed, seed % 4 == 0), &network, 0);
        dataset_free(network.noise);
    }
}
END_TEST

/* Every target in turn; for the first, every form and type of activation. */
static QuantOptions options_for(int seed)
{
    static const ElementType types[] = {ELEMENT_UINT8, ELEMENT_INT8, ELEMENT_UINT16};
    size_t targets = 1, forms = 1;
    while (target_at(targets))
        targets++;
    while (form_at(forms))
        forms++;
    size_t turn = (size_t)seed / 3 % (targets + forms + COUNT_OF(types));
    if (turn < targets)
        return (QuantOptions){.target = target_at(turn), .skipped_steps = STEP_CHOOSE_FORMS};
    turn -= targets;
    if (turn < forms)
        return (QuantOptions){.form = form_at(turn)};
    return (QuantOptions){.activation = types[turn - forms],
                          .skipped_steps = STEP_CHOOSE_FORMS | STEP_FLOAT_ENDS};
}

START_TEST(quantized_networks_are_right_by_default)
{
    for (int seed = _i * SEEDS_PER_TEST; seed < (_i + 1) * SEEDS_PER_TEST; seed++) {
        Network network = network_open(seed);
        const QuantOptions options = options_for(seed);
        const QuantSources sources = {
            .runtime = runtimes.items[0], .dataset = network.noise, .workers.threads = 1};
        QuantResult result = {0};
        Status status = STATUS_UNSUPPORTED;
        if (network.is_usable)
            status =
                quantize(&result, pruned(&network, seed, false), &options, &sources, &test_error);
        /* A target may refuse free sizes or an If. The runtime may refuse nothing. */
        ck_assert_msg(status == STATUS_OK || !network.is_usable ||
                          !strstr(test_error.message, "ONNX Runtime"),
                      "%s: %s", network.label, test_error.message);
        if (status == STATUS_OK)
            assert_right_by_default(result.model, &network,
                                    ort_may_saturate_here(result.options.target) ? INFINITY : 0.1);
        quant_result_free(&result);
        dataset_free(network.noise);
    }
}
END_TEST

TEST_CASE(sessions)
{
    const char *asked = getenv("HUNT_SEEDS");
    int tests = (int)(asked ? strtol(asked, NULL, 10) : USUAL_SEEDS) / SEEDS_PER_TEST;
    tcase_add_checked_fixture(tcase, open_runtimes, close_runtimes);
    tcase_add_loop_test(tcase, pruned_networks_are_right_by_default, 0, tests);
    tcase_add_loop_test(tcase, quantized_networks_are_right_by_default, 0, tests);
}

/* Maps that are read in the runtime's blocks of channels give the statistics of planar ones. */
#include "quant/calibrate/blocks.h"

#include <math.h>

#include "base/random.h"
#include "ir/query.h"
#include "quant/calibrate/calibrate.h"
#include "quant/calibrate/observe.h"
#include "tests/quant/run.h"

enum { BATCH = 2, CHANNELS = 19 };

static const struct {
    int64_t lanes, places;
} layouts[] = {{16, 1}, {8, 151}, {4, 403}, {16, 5003}, {8, 9999}};

static const TensorStatistics *observed(Statistics *statistics, const Binner *binner,
                                        const Tensor *map, size_t lanes)
{
    *statistics = (Statistics){0};
    TensorStatistics *tensor = statistics_add(statistics, "map", AXIS_SECOND, CHANNELS, true, true);
    assert_ok(statistics_observe(tensor, binner, map, (Sampling){.seed = 5, .lanes = lanes},
                                 &test_error));
    return tensor;
}

/* What fills the last block must not be counted. */
static const Tensor *in_blocks(const Tensor *planar, int64_t lanes)
{
    int64_t blocks = (CHANNELS + lanes - 1) / lanes, places = planar->dims[2];
    Tensor *blocked =
        tensor_new(&test_arena, ELEMENT_FLOAT, 3, (const int64_t[]){BATCH, blocks * lanes, places});
    for (int64_t i = 0; i < (int64_t)blocked->count; i++) {
        int64_t block = i / lanes / places, channel = block % blocks * lanes + i % lanes;
        int64_t source = (block / blocks * CHANNELS + channel) * places + i / lanes % places;
        tensor_set_real(blocked, (size_t)i,
                        channel < CHANNELS ? tensor_real(planar, (size_t)source) : 1e9);
    }
    return blocked;
}

START_TEST(the_layout_changes_no_count)
{
    Tensor *planar = tensor_new(&test_arena, ELEMENT_FLOAT, 3,
                                (const int64_t[]){BATCH, CHANNELS, layouts[_i].places});
    Random random = {1};
    for (size_t i = 0; i < planar->count; i++)
        tensor_set_real(planar, i, random_normal(&random));
    tensor_set_real(planar, planar->count / 3, NAN);
    tensor_set_real(planar, planar->count - 1, -INFINITY);
    const Tensor *blocked = in_blocks(planar, layouts[_i].lanes);

    Statistics first, second;
    const TensorStatistics *expected = observed(&first, &plain_binner, planar, 0);
    for (size_t i = 0; binner_at(i); i++) {
        const TensorStatistics *actual =
            observed(&second, binner_at(i), blocked, (size_t)layouts[_i].lanes);
        ck_assert_mem_eq(expected->histograms, actual->histograms, CHANNELS * sizeof(Histogram));
        ck_assert_mem_eq(expected->moments->sums, actual->moments->sums,
                         expected->moments->count * sizeof(FixedSum));
        statistics_free(&second);
    }
    statistics_free(&first);
}

#define STEM                                                                                       \
    "input x float32[2,16,32,24]; const w float32[32,16,3,3] ~0.1\n"                               \
    "c = Conv(x, w) pads=[1,1,1,1]; g = Sigmoid(c); a = Mul(c, g)\n"

static const struct {
    const char *rest;
    bool stays_in_blocks;
} networks[] = {
    {"const v float32[16,16,1,1] ~0.3; const u float32[20,48,1,1] ~0.2; p, q = Split(a) axis=1\n"
     "b = Conv(q, v); s = Add(q, b); j = Concat(p, q, s) axis=1; y = Conv(j, u)",
     true},
    /* Parts of a block, another axis, and a sum that broadcasts. */
    {"const sizes int64[2] 12 20; const u float32[4,32,1,1] ~0.2; p, q = Split(a, sizes) axis=1\n"
     "j = Concat(q, p) axis=1; y = Conv(j, u)",
     false},
    {"const u float32[4,32,1,1] ~0.2; p, q = Split(a) axis=2; j = Concat(q, p) axis=3\n"
     "y = Conv(j, u)",
     false},
    {"const u float32[4,32,1,1] ~0.2; p, q = Split(a) axis=1; j = Concat(q, p) axis=1\n"
     "m = GlobalMaxPool(a); s = Add(j, m); y = Conv(s, u)",
     false},
};

enum { FEW = 1, MANY = 64 };

/* On the first of so many samples, whose number decides whether blocks are worth it. */
static void calibrate_on_first(PreparedModel *prepared, const Model *model,
                               const QuantOptions *options, size_t samples)
{
    Dataset *noise;
    assert_ok(
        dataset_open(&noise, model, &(DataOptions){.random = true, .limit = samples}, &test_error));
    assert_ok(prepared_open(prepared, model, options, &test_error));
    ck_assert_int_eq(blocks_save_time(prepared, samples), samples == MANY);
    RunSetup setup = {.runtime = runtime, .samples = {noise, (const size_t[]){0}, 1}};
    assert_ok(calibrate(prepared, &setup, &test_error));
    dataset_free(noise);
}

static void assert_alike(const TensorStatistics *expected, const TensorStatistics *actual)
{
    for (size_t i = 0; expected->histograms && i < expected->channels; i++) {
        Extremes want = expected->histograms[i].extremes, got = actual->histograms[i].extremes;
        ck_assert_float_eq_tol(want.least, got.least, 1e-4F);
        ck_assert_float_eq_tol(want.greatest, got.greatest, 1e-4F);
    }
    for (size_t i = 0; expected->moments && i < expected->channels; i++)
        ck_assert_double_eq_tol(moments_product(expected->moments, i, 0),
                                moments_product(actual->moments, i, 0), 1e-4);
}

static void assert_split_stays_in_blocks(const PreparedModel *prepared)
{
    BlockedModel blocked;
    assert_ok(blocked_model_make(&blocked, runtime, prepared->model, prepared, &test_error));
#if defined(__x86_64__)
    ck_assert_ptr_nonnull(blocked.model);
    size_t entries = 0;
    FOR_EACH_NODE(node, blocked.model->graph)
        entries += same_string(node->op_type, "ReorderInput") && value_is_read(node->outputs[0]);
    ck_assert_uint_eq(entries, 1);
#endif
    model_free(blocked.model);
}

START_TEST(calibration_sees_the_same_values)
{
    const Model *model =
        quantized(arena_printf(&test_arena, STEM "%s", networks[_i].rest), (QuantOptions){0});
    QuantOptions options = {0};
    assert_ok(quant_options_settle(&options, &test_error));
    PreparedModel planar, blocked;
    calibrate_on_first(&planar, model, &options, FEW);
    calibrate_on_first(&blocked, model, &options, MANY);
    ck_assert_uint_gt(planar.statistics.tensors.count, 3);
    for (size_t i = 0; i < planar.statistics.tensors.count; i++)
        assert_alike(planar.statistics.tensors.items[i], blocked.statistics.tensors.items[i]);
    if (networks[_i].stays_in_blocks)
        assert_split_stays_in_blocks(&blocked);
    prepared_close(&planar);
    prepared_close(&blocked);
}

TEST_CASE(blocks)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_loop_test(tcase, the_layout_changes_no_count, 0, COUNT_OF(layouts));
    tcase_add_loop_test(tcase, calibration_sees_the_same_values, 0, COUNT_OF(networks));
}

/* Values that need no histograms of their own. */
#include <math.h>

#include "ir/query.h"
#include "quant/calibrate/calibrate.h"
#include "quant/plan/distribution.h"
#include "tests/quant/run.h"

static Part channel_of(const PreparedModel *prepared, const char *name, size_t channel)
{
    Source source = source_of(prepared, graph_find_value(prepared->model->graph, name));
    ck_assert_uint_lt(channel, source.channels);
    return source_part(&source, channel, 1);
}

static bool is_counted(const PreparedModel *prepared, const char *name)
{
    const TensorStatistics *tensor = statistics_find(&prepared->statistics, name);
    return tensor && tensor->histograms;
}

START_TEST(moved_channels_keep_their_histograms)
{
    const Model *model =
        quantized("input x float32[1,4,8,8]; const w float32[6,4,1,1] ~0.5\n"
                  "const v float32[2,4,1,1] ~0.5; const u float32[4,8,1,1] ~0.3\n"
                  "const sizes int64[2] 4 2; a = Conv(x, w); r = Relu(a); b = Conv(x, v)\n"
                  "p, q = Split(r, sizes) axis=1; j = Concat(q, b, p) axis=-3\n"
                  "tall = Concat(j, j) axis=2; y = Conv(tall, u)",
                  (QuantOptions){0});
    QuantOptions options = {0};
    PreparedModel prepared;
    assert_ok(quant_options_settle(&options, &test_error));
    assert_ok(prepared_open(&prepared, model, &options, &test_error));
    assert_ok(calibrate(&prepared, &(RunSetup){.runtime = runtime, .samples = all_samples(dataset)},
                        &test_error));
    ck_assert(!is_counted(&prepared, "q") && !is_counted(&prepared, "j"));
    ck_assert(is_counted(&prepared, "tall"));
    ck_assert(channel_of(&prepared, "tall", 0).is_selective);
    ck_assert(!channel_of(&prepared, "j", 0).is_selective);
    ck_assert_ptr_eq(channel_of(&prepared, "j", 1).histogram,
                     channel_of(&prepared, "a", 5).histogram);
    for (size_t channel = 0; channel < 8; channel++) {
        Part moved = channel_of(&prepared, "j", channel);
        Part counted = channel_of(&prepared, "tall", channel);
        Extremes derived = distribution_extremes(&(Distribution){&moved, 1, 1});
        ck_assert_float_eq(derived.least, counted.histogram->extremes.least);
        ck_assert_float_eq(derived.greatest, counted.histogram->extremes.greatest);
    }
    Source read_last = source_of(&prepared, graph_find_value(prepared.model->graph, "tall"));
    Distribution unequalized = {0};
    distribution_add(&unequalized, &test_arena, &read_last, NULL);
    ck_assert(!unequalized.items[0].is_selective);
    prepared_close(&prepared);
}

static double mass_beyond(const Slab *slabs, size_t count, float limit)
{
    double mass = 0;
    for (const Slab *slab = slabs; slab < slabs + count; slab++)
        mass += fabsf(slab->low + slab->high) / 2 >= limit ? slab->mass : 0;
    return mass;
}

START_TEST(rough_slabs_keep_all_the_mass_and_the_tails)
{
    enum { COUNT = 20001 };
    Histogram histogram = {0};
    for (size_t i = 0; i < COUNT; i++)
        histogram_add(&histogram, &plain_binner, &(float){(float)i / 1000 - 4}, 1);
    Part part = {&histogram, .factor = 1};
    Slab fine[MOST_SLABS], rough[MOST_SLABS];
    size_t fine_count = part_slabs(fine, &part), rough_count = part_rough_slabs(rough, &part);
    ck_assert_uint_lt(3 * rough_count, fine_count);
    ck_assert_double_eq(mass_beyond(rough, rough_count, 0), COUNT);
    ck_assert_double_eq(mass_beyond(rough, rough_count, 10), 6001);
    ck_assert_double_eq_tol(part_variance(&part), 400.0 / 12, 0.05);
}

TEST_CASE(source)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_test(tcase, moved_channels_keep_their_histograms);
    tcase_add_test(tcase, rough_slabs_keep_all_the_mass_and_the_tails);
}

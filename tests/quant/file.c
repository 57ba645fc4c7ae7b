#include "quant/calibrate/file.h"

#include "io/io.h"
#include "quant/quant.h"
#include "tests/support/faults.h"
#include "tests/support/test.h"

/* Written by the first release of the format, which must stay readable. */
#define FIXTURE "statistics/version-1.stats"

static Bytes fixture_bytes(void)
{
    Mapping file;
    assert_ok(mapping_open(&file, test_fixture(FIXTURE), &test_error));
    Bytes copy = {arena_copy(&test_arena, file.bytes.data, file.bytes.size, 1), file.bytes.size};
    mapping_close(&file);
    return copy;
}

static Status decode_only(Bytes bytes, bool checked)
{
    Statistics statistics;
    Status status = checked ? statistics_decode(&statistics, bytes, &test_error)
                            : statistics_decode_unchecked(&statistics, bytes, &test_error);
    statistics_free(&statistics);
    return status;
}

START_TEST(the_fixture_is_written_back_as_it_was)
{
    Bytes bytes = fixture_bytes();
    Statistics statistics;
    assert_ok(statistics_decode(&statistics, bytes, &test_error));
    ck_assert_uint_eq(statistics.sample_count, 8);
    const TensorStatistics *input = statistics_find(&statistics, "x");
    ck_assert(input && input->axis == AXIS_SECOND && input->channels == 4);
    ck_assert_uint_eq(input->moments->positions, 8 * 16);

    Text again = {0};
    assert_ok(statistics_encode(&again, &statistics, &test_error));
    ck_assert_uint_eq(again.length, bytes.size);
    ck_assert_mem_eq(again.data, bytes.data, bytes.size);
    text_free(&again);
    statistics_free(&statistics);
}

START_TEST(damage_is_refused)
{
    Bytes bytes = fixture_bytes();
    uint8_t *data = arena_copy(&test_arena, bytes.data, bytes.size, 1);
    for (size_t place = 0; place < bytes.size; place += 37) {
        ck_assert(decode_only((Bytes){data, place}, true) != STATUS_OK);
        ck_assert(decode_only((Bytes){data, MIN(place, bytes.size - DIGEST_SIZE - 1)}, false) !=
                  STATUS_OK);
        data[place] ^= 0x80;
        ck_assert(decode_only((Bytes){data, bytes.size}, true) != STATUS_OK);
        data[place] ^= 0x80;
    }
    data[strlen("onnx-quant statistics\n")] = STATISTICS_VERSION + 1;
    assert_fails(decode_only((Bytes){data, bytes.size}, true), "version 2");
}

static Status quantize_from_fixture(Text *text, void *user, Error *error)
{
    const char *const *paths = user;
    const char *saved = paths[1];
    Model *model = NULL;
    QuantResult result = {0};
    Status status = model_read(&model, paths[0], error);
    if (status == STATUS_OK)
        status = quantize(&result, model, &(QuantOptions){0},
                          &(QuantSources){.saved = {&saved, 1, 1}, .lists_tensors = true}, error);
    if (status == STATUS_OK)
        text_printf(text, "%zu of %zu layers, %zu tensors, %zu bytes", result.integer_layers,
                    result.layers, result.tensors.count, (size_t)result.quantized_bytes);
    quant_result_free(&result);
    model_free(model);
    return status;
}

START_TEST(quantizing_from_a_file_survives_allocation_faults)
{
    const char *paths[] = {test_fixture("statistics/model.onnx"), test_fixture(FIXTURE)};
    Text text = {0};
    assert_ok(quantize_from_fixture(&text, paths, &test_error));
    assert_contains(text_string(&text), "2 of 2 layers");
    text_free(&text);
    assert_survives_allocation_faults(quantize_from_fixture, paths);
}

/* As those of a release that repaired the model in another way. */
START_TEST(statistics_that_lack_a_layer_say_so)
{
    Statistics statistics;
    const char *path = test_path("renamed.stats");
    assert_ok(statistics_decode(&statistics, fixture_bytes(), &test_error));
    for (size_t i = 0; i < statistics.tensors.count; i++)
        if (same_string(statistics.tensors.items[i]->name, "x"))
            statistics.tensors.items[i]->name = "x_before";
    assert_ok(statistics_write(&statistics, path, &test_error));
    statistics_free(&statistics);

    Model *model;
    QuantResult result;
    assert_ok(model_read(&model, test_fixture("statistics/model.onnx"), &test_error));
    assert_ok(quantize(&result, model, &(QuantOptions){0}, &(QuantSources){.saved = {&path, 1, 1}},
                       &test_error));
    ck_assert_uint_gt(result.warnings.count, 0);
    assert_contains(result.warnings.items[0], "the saved statistics lack 1 layer of");
    ck_assert_uint_eq(result.integer_layers, result.layers);
    ck_assert_uint_ge(result.weights_only_layers, 1);
    quant_result_free(&result);
    model_free(model);
}
END_TEST

TEST_CASE(statistics_file)
{
    tcase_add_test(tcase, the_fixture_is_written_back_as_it_was);
    tcase_add_test(tcase, damage_is_refused);
    tcase_add_test(tcase, statistics_that_lack_a_layer_say_so);
    tcase_add_test(tcase, quantizing_from_a_file_survives_allocation_faults);
}

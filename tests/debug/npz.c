#include "data/array/npz_writer.h"
#include "data/dataset.h"
#include "ir/build.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

START_TEST(is_read_back_as_a_sample)
{
    NamedTensor tensors[] = {{"/block/x:0", tensor_of_floats(&test_arena, FLOATS(1.5F, -2))},
                             {"count", tensor_scalar(&test_arena, ELEMENT_INT64, 7)},
                             {"absent", NULL}};
    const char *path = test_path("sample.npz");
    assert_ok(npz_write_file(path, &(TensorList){tensors, 3, 3}, &test_error));

    Model *model = sketch("input \"/block/x:0\" float32[2]; input count int64[]; output count");
    Dataset *dataset;
    Sample sample;
    assert_ok(dataset_open(&dataset, model, &(DataOptions){.sources = {&path, 1, 1}}, &test_error));
    assert_ok(dataset_load(&sample, &test_arena, dataset, 0, &test_error));
    for (size_t i = 0; i < 2; i++)
        ck_assert(tensor_equal(tensors_find(&sample.inputs, tensors[i].name), tensors[i].tensor));
    dataset_free(dataset);
}
END_TEST

TEST_CASE(npz)
{
    tcase_add_test(tcase, is_read_back_as_a_sample);
}

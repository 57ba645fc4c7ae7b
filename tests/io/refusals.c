#include "io/io.h"
#include "tests/io/handmade.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static void assert_refused(Bytes bytes, const char *cause)
{
    Model *model;
    assert_fails(model_decode(&model, bytes, &test_error), cause);
    ck_assert_ptr_null(model);
}

START_TEST(a_file_cut_anywhere_is_called_cut_off)
{
    Bytes whole =
        encoded(sketch("input x float32[2]; const w float32[2] 1; y = Add(x, w); output y"));
    for (size_t size = 1; size < whole.size; size++)
        assert_refused((Bytes){whole.data, size}, "cut off");
}
END_TEST

static Bytes nested(size_t depth)
{
    Bytes graph = {0};
    for (size_t i = 0; i < depth; i++) {
        Bytes attribute = JOIN(string_field(1, "body"), bytes_field(6, graph));
        graph = bytes_field(GRAPH_NODE, bytes_field(NODE_ATTRIBUTE, attribute));
    }
    return model_around(graph);
}

START_TEST(nesting_stops_at_the_limit)
{
    ck_assert_uint_eq(decoded(nested(MAX_GRAPH_DEPTH))->nodes.count, MAX_GRAPH_DEPTH);
    assert_refused(nested(MAX_GRAPH_DEPTH + 1), "limit of 32 deep");
    assert_refused(nested(1000), "limit of 32 deep");
}
END_TEST

START_TEST(rank_stops_at_the_limit)
{
    Bytes dims = {0};
    for (size_t i = 1; i < MAX_RANK; i++)
        dims = JOIN(dims, number_field(TENSOR_DIMS, 1));
    decoded(model_around(initializer(ELEMENT_FLOAT, 1, dims)));
    dims = JOIN(dims, number_field(TENSOR_DIMS, 1));
    assert_refused(model_around(initializer(ELEMENT_FLOAT, 1, dims)), "rank 65, past the limit");
}
END_TEST

START_TEST(a_name_is_not_cut_at_a_nul)
{
    assert_refused(model_around(bytes_field(GRAPH_NODE, bytes_field(NODE_NAME, LITERAL("a\0b")))),
                   "NUL byte in the name of a NodeProto");
}
END_TEST

START_TEST(damage_is_located)
{
    assert_refused(model_around(bytes_field(GRAPH_NODE, LITERAL("\x0a\x7f"))), "damaged at byte 6");
    assert_refused(JOIN(nested(1), nested(1)), "damaged at byte");
}
END_TEST

TEST_CASE(refusals)
{
    tcase_add_test(tcase, a_file_cut_anywhere_is_called_cut_off);
    tcase_add_test(tcase, nesting_stops_at_the_limit);
    tcase_add_test(tcase, rank_stops_at_the_limit);
    tcase_add_test(tcase, a_name_is_not_cut_at_a_nul);
    tcase_add_test(tcase, damage_is_located);
}

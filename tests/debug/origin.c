#include "debug/origin.h"

#include <math.h>

#include "ir/build.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static const struct {
    float second; /* of x, whose first is 1 */
    const char *nodes, *where;
} rows[] = {
    {4, "y = Sqrt(x)", NULL},
    {-4, "r = Sqrt(x); y = Add(r, x)", "Sqrt 'r_node'"},
    {NAN, "r = Neg(x); y = Add(r, x)", "the input 'x'"},
    {0, "l = Log(x); y = Exp(l)", NULL},
    {0, "l = Log(x); q = Div(x, x); y = Add(l, q)", "Div 'q_node'"},
    {0, "l = Log(x); y = Mul(l, x)", "Log 'l_node'"},
    {2, "const w float32[2] 1 nan; n = Neg(x); m = Mul(n, w); y = Neg(m)", "Mul 'm_node'"},
    {-4,
     "const c bool[] 0\n"
     "y = If(c) then_branch={ t = Log(x); output t } else_branch={ e = Sqrt(x); output e }",
     "Sqrt 'e_node', in If 'y_node'"},
};

static Runtime *runtime;

static void open_runtime(void)
{
    assert_ok(runtime_open(&runtime, NULL, &test_error));
}

static void close_runtime(void)
{
    runtime_free(runtime);
}

START_TEST(names_where_it_begins)
{
    Model *model = sketch("input x float32[2]; %s; output y", rows[_i].nodes);
    NamedTensor x = {"x", tensor_of_floats(&test_arena, FLOATS(1, rows[_i].second))};
    const char *where;
    assert_ok(non_finite_origin(&where, &test_arena, runtime, model, &(TensorList){&x, 1, 1},
                                &test_error));
    ck_assert_pstr_eq(where, rows[_i].where);
}
END_TEST

static Status find_origin(Text *result, void *model, Error *error)
{
    Arena arena = {0};
    const Tensor tensor = {ELEMENT_FLOAT, .count = 1,
                           .payload = {(const uint8_t *)&(float){-1}, sizeof(float)}};
    const char *where;
    Status status = non_finite_origin(&where, &arena, runtime, model,
                                      &(TensorList){&(NamedTensor){"x", &tensor}, 1, 1}, error);
    if (status == STATUS_OK)
        text_append(result, where ? where : "nowhere");
    arena_free(&arena);
    return status;
}

START_TEST(survives_allocation_faults)
{
    assert_survives_allocation_faults(
        find_origin, sketch("input x float32[]; r = Sqrt(x); y = Neg(r); output y"));
}
END_TEST

TEST_CASE(origin)
{
    tcase_add_checked_fixture(tcase, open_runtime, close_runtime);
    tcase_add_loop_test(tcase, names_where_it_begins, 0, COUNT_OF(rows));
    tcase_add_test(tcase, survives_allocation_faults);
}

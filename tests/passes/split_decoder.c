#include "ir/check.h"
#include "passes/pipeline.h"
#include "tests/passes/expect.h"
#include "tests/support/faults.h"

#define TRUNK                                                                                      \
    "input x float32[1,3,%s]; const w float32[4,3,3,3] ~1; const v float32[4,4,1,1] ~1;"           \
    "const u float32[4,4,1,1] ~2; const flat int64[3] 1 4 -1;"                                     \
    "c = Conv(x, w) pads=[1,1,1,1]; f = Relu(c); %s"

static void append_names(Text *text, const PortList *ports)
{
    for (size_t i = 0; i < ports->count; i++)
        text_printf(text, "%s ", ports->items[i].value->name);
}

/* The body's outputs, and the decoder's inputs and operators. */
static Status describe_split(Text *text, void *user, Error *error)
{
    Model *body;
    TRY(model_clone(&body, user, error));
    PipelineResult result;
    Status status = pipeline_run(&result, body, &(PipelineOptions){.splits_decoder = true}, error);
    if (status == STATUS_OK)
        status = model_check(result.decoder, error);
    if (status == STATUS_OK) {
        append_names(text, &body->graph->outputs);
        text_append(text, "| ");
        append_names(text, &result.decoder->graph->inputs);
        text_append(text, ">");
        FOR_EACH_NODE(node, result.decoder->graph)
            text_printf(text, " %s", node->op_type);
    }
    pipeline_result_free(&result);
    model_free(body);
    return status;
}

static const char *split_of(const char *sizes, const char *statements)
{
    Text text = {0};
    assert_ok(describe_split(&text, sketch(TRUNK, sizes, statements), &test_error));
    return text_finish(&text, &test_arena);
}

#define TWO_SCALES                                                                                 \
    "small = Conv(f, u) strides=[2,2]; large = Conv(f, v); a = Reshape(small, flat);"              \
    "b = Reshape(large, flat); j = Concat(a, b) axis=2; y = Sigmoid(j); output y"

START_TEST(the_body_ends_at_the_last_layers_with_the_finest_first)
{
    ck_assert_str_eq(split_of("8,8", TWO_SCALES),
                     "large small | large small > Reshape Reshape Concat Sigmoid");
}

START_TEST(a_layer_keeps_its_activation_function_but_not_its_sigmoid)
{
    ck_assert_str_eq(split_of("8,8", "p = Conv(f, u); g = Sigmoid(p); masks = Mul(p, g);"
                                     "s = Conv(f, v); y = Sigmoid(s); output y; output masks"),
                     "s masks | s masks > Sigmoid");
}

START_TEST(the_decoder_takes_an_input_that_only_it_reads)
{
    ck_assert_str_eq(split_of("8,8", "input gain float32[1]; s = Conv(f, v); y = Mul(s, gain);"
                                     "output y"),
                     "s | gain s > Mul");
}

#define ANCHORS(map)                                                                               \
    "s = Conv(f, v) strides=[2,2]; n = Shape(" map "); const last int64[] 3; k = Gather(n, last);" \
    "r = Cast(k) to=float32; y = Mul(s, r); output y"

START_TEST(sizes_come_from_the_cut_where_it_tells_them)
{
    assert_contains(split_of("h,w", "p = MaxPool(f) kernel_shape=[1,1] strides=[2,2]; "
                                    "t = Conv(p, u); output t; " ANCHORS("p")),
                    "s t | s t > Shape");
    assert_contains(split_of("h,w", ANCHORS("f")), "s n | s n >");
}

START_TEST(a_model_without_layers_is_refused)
{
    Text text = {0};
    assert_fails(
        describe_split(&text, sketch("input x float32[2]; y = Neg(x); output y"), &test_error),
        "no layer is learned");
}

START_TEST(memory_may_run_out_while_splitting)
{
    assert_survives_allocation_faults(describe_split, sketch(TRUNK, "8,8", TWO_SCALES));
}

TEST_CASE(split_decoder)
{
    tcase_add_test(tcase, the_body_ends_at_the_last_layers_with_the_finest_first);
    tcase_add_test(tcase, a_layer_keeps_its_activation_function_but_not_its_sigmoid);
    tcase_add_test(tcase, the_decoder_takes_an_input_that_only_it_reads);
    tcase_add_test(tcase, sizes_come_from_the_cut_where_it_tells_them);
    tcase_add_test(tcase, a_model_without_layers_is_refused);
    tcase_add_test(tcase, memory_may_run_out_while_splitting);
}

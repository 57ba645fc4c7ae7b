/* Operators that the tests' runtime cannot run, against the shapes that their definitions state. */
#include "infer/facts.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define DETECTIONS "input b float32[n,8400,4]; input s float32[n,8400,80]\n"
#define HEADS "input q float32[n,5,32]; input k float32[n,7,16]; input v float32[n,7,12]\n"

static const struct {
    const char *source, *outputs;
} cases[] = {
    {DETECTIONS "w, x, y, z = TRT.EfficientNMS_TRT(b, s) max_output_boxes=100",
     "int32[n,1] float32[n,100,4] float32[n,100] int32[n,100]"},
    {DETECTIONS "w, x, y, z = EfficientNMS_TRT(b, s) max_output_boxes=3",
     "int32[n,1] float32[n,3,4] float32[n,3] int32[n,3]"},
    {DETECTIONS "w, x, y, z = BatchedNMSDynamic_TRT(b, s) keepTopK=20",
     "int32[n,1] float32[n,20,4] float32[n,20] float32[n,20]"},
    {DETECTIONS "x, y = mmdeploy.TRTBatchedNMS(b, s) keep_topk=30", "float32[n,30,5] int32[n,30]"},
    {DETECTIONS "x, y = mmdeploy.TRTBatchedRotatedNMS(b, s) keep_topk=9",
     "float32[n,9,6] int32[n,9]"},
    {"opset 23;" HEADS "input p float32[n,2,t,8]; input r float32[n,2,t,6]\n"
     "w, x, y, z = Attention(q, k, v, _, p, r) q_num_heads=4 kv_num_heads=2",
     "float32[n,5,24] float32[n,2,t+7,8] float32[n,2,t+7,6] float32[n,4,5,t+7]"},
    {"opset 27;" HEADS "x, y = LinearAttention(q, k, v) q_num_heads=4 kv_num_heads=2",
     "float32[n,5,24] float32[n,2,8,6]"},
    {"opset 27; input a float32[n,8,t]; input w float32[8,1,4]; x, y = CausalConvWithState(a, w)",
     "float32[n,8,t] float32[n,8,3]"},
    {"opset 26; input a float32[n]; y = BitCast(a) to=int32", "int32[n]"},
    {"opset 20; input a float32[n,9,2]; y = DFT(a) inverse=1 onesided=1", "float32[n,16,1]"},
    {"input a float32[n,t,3]; input w float32[1,16,3]; input r float32[1,16,4]\n"
     "x, y = LSTM(a, w, r) layout=1",
     "float32[n,t,1,4] float32[n,1,4]"},
    {"input r float32[]; input t int64[]; input a float32[2]; input b float32[3]\n"
     "w, x, y, z = ai.onnx.preview.training.Adagrad(r, t, a, b, a, b, a, b)",
     "float32[2] float32[3] float32[2] float32[3]"},
    {"input a float32[n,4]\n"
     "x, y = ai.onnx.ml.TreeEnsembleClassifier(a) classlabels_int64s=[4,5,6]",
     "int64[n] float32[n,3]"},
    {"input a int64[n,6]; y = TfIdfVectorizer(a) ngram_indexes=[0,4,2]", "float32[n,5]"},
    {"input a uint8[n,9,9,3]; input w uint8[8,3,3,3]; input s float32[]; input z int8[]\n"
     "y = com.microsoft.QLinearConv(a, s, z, w, s, z, s, z) channels_last=1",
     "int8[n,7,7,8]"},
    {"input a float32[n,9,9,3]; input w float32[8,3,3,3]\n"
     "y = com.microsoft.NhwcConv(a, w) kernel_shape=[3,3] strides=[2,2]",
     "float32[n,4,4,8]"},
    {"input t uint8[99,16]; input i int64[n,5]; input s float16[99,1]\n"
     "y = com.microsoft.GatherBlockQuantized(t, i, s)",
     "float16[n,5,32]"},
};

/* Of the last node's outputs. */
static Status describe(Text *result, void *user, Error *error)
{
    const Model *model = user;
    const Node *node = model->graph->last;
    Facts *facts;
    TRY(facts_infer(&facts, model, error));
    for (size_t i = 0; i < node->output_count; i++) {
        text_append(result, i > 0 ? " " : "");
        text_append_fact(result, fact_of(facts, node->outputs[i]));
    }
    facts_free(facts);
    return text_status(result, error);
}

START_TEST(has_the_stated_shapes)
{
    Text result = {0};
    assert_ok(describe(&result, sketch("%s", cases[_i].source), &test_error));
    ck_assert_str_eq(text_finish(&result, &test_arena), cases[_i].outputs);
}
END_TEST

START_TEST(survives_running_out_of_memory)
{
    assert_survives_allocation_faults(
        describe, sketch("input x float32[5,n]; const two int64[] 2; s = SplitToSequence(x, two)\n"
                         "t = SequenceInsert(s, x); u = SequenceErase(t, two)\n"
                         "c = ConcatFromSequence(u) axis=0; o = Optional(c)\n"
                         "g = OptionalGetElement(o); y = Einsum(g, x) equation=\"...j,kj\""));
}
END_TEST

TEST_CASE(stated)
{
    tcase_add_loop_test(tcase, has_the_stated_shapes, 0, COUNT_OF(cases));
    tcase_add_test(tcase, survives_running_out_of_memory);
}

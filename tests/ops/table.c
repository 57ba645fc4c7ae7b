#include "infer/ops/table.h"

#include "infer/signatures/table.h"
#include "ir/edit.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static const struct {
    const char *name;
    Domain domain;
    const OpTable *ops;
} domains[] = {
    {"", DOMAIN_ONNX, &onnx_ops},
    {"ai.onnx.ml", DOMAIN_ML, &ml_ops},
    {"ai.onnx.preview", DOMAIN_PREVIEW, &preview_ops},
    {"ai.onnx.preview.training", DOMAIN_TRAINING, &training_ops},
    {"com.microsoft", DOMAIN_MICROSOFT, &microsoft_ops},
    {"TRT", DOMAIN_TENSORRT, &tensorrt_ops},
    {"mmdeploy", DOMAIN_MMDEPLOY, &mmdeploy_ops},
};

START_TEST(rows_are_sorted_and_have_signatures)
{
    const OpTable *ops = domains[_i].ops;
    for (const Op *op = ops->rows; op < ops->rows + ops->count; op++) {
        int order = op > ops->rows ? strcmp(op[-1].name, op->name) : -1;
        ck_assert_msg(order < 0 || (order == 0 && op[-1].since < op->since), "%s", op->name);
        const Signature *signature = signature_find(domains[_i].name, op->name, op->since);
        ck_assert_msg(signature && signature->since == op->since, "%s", op->name);
    }
}
END_TEST

START_TEST(every_operator_from_opset_7_on_has_a_row)
{
    const SignatureTable *signatures = &signature_tables[domains[_i].domain];
    /* Of ONNX Runtime's own operators, only those that its tools emit are inferred. */
    size_t count = domains[_i].domain == DOMAIN_MICROSOFT ? 0 : signatures->count;
    Model *model = sketch("input x float32[1]; y = Relu(x); output y");
    Node *node = node_making(model, "y");
    for (size_t i = 0; i < count; i++) {
        const Signature *signature = &signatures->rows[i];
        node_set_operator(node, domains[_i].name, signature->name);
        model_set_opset(model, node->domain, MAX(signature->since, node->domain[0] ? 1 : 7));
        ck_assert_msg(op_find(node), "%s %d", signature->name, signature->since);
    }
}
END_TEST

static Node *node_of(const char *source)
{
    return node_making(sketch("input x float32[2,3]; input n int64[2]; %s", source), "y");
}

START_TEST(traits_follow_the_version)
{
    ck_assert(node_has_trait(node_of("y = Mul(x, x)"), OP_COMMUTATIVE));
    ck_assert(!node_has_trait(node_of("y = Sub(x, x)"), OP_COMMUTATIVE));
    ck_assert(!node_has_trait(node_of("y = other.Mul(x, x)"), OP_COMMUTATIVE));
    ck_assert(node_input_decides_shape(node_of("opset 10; y = Resize(x, x)"), 1));
    ck_assert(!node_input_decides_shape(node_of("opset 11; y = Resize(x, x, x)"), 1));
    ck_assert(node_input_decides_shape(node_of("opset 11; y = Resize(x, x, x)"), 2));
    ck_assert_ptr_null(op_find(node_of("opset 13; y = HardSwish(x)")));
}
END_TEST

START_TEST(sets_of_inputs_have_no_end)
{
    const Node *concat = node_of("y = Concat(x) axis=0");
    const Node *quantized = node_of("y = com.microsoft.QLinearConcat(x) axis=0");
    for (size_t i = 0; i < 100; i++) {
        ck_assert(node_input_is_data(concat, i));
        ck_assert(node_input_is_data(quantized, i) == (i % 3 == 2));
    }
}
END_TEST

START_TEST(a_newer_opset_is_known_only_while_the_node_fits)
{
    ck_assert_ptr_nonnull(op_find(node_of("opset 99; y = Transpose(x) perm=[1,0]")));
    ck_assert_ptr_null(op_find(node_of("opset 99; y = Transpose(x, n)")));
    ck_assert_ptr_null(op_find(node_of("opset 99; y = Transpose(x) order=[1,0]")));
}
END_TEST

static const struct {
    const char *source, *fault;
} faults[] = {
    {"y = Add(x, x)", ""},
    {"y = Resize(x, _, _, n)", ""},
    {"y = Relu(x) __note=1", ""},
    {"y = Mystery(x, x) any=1", ""},
    {"opset 99; y = Relu(x, n) slope=1", ""},
    {"y = com.microsoft.Gelu(x, n) later=1", ""},
    {"y, b, s, c = EfficientNMS_TRT(x, x) max_output_boxes=9", ""},
    {"y = Add(x)", "has 1 input but needs 2"},
    {"y = Relu(x, x)", "has 2 inputs but takes at most 1"},
    {"y, z = Relu(x)", "has 2 outputs but takes at most 1"},
    {"y = Add(_, x)", "omits the required input 'A'"},
    {"y = Concat(x, x)", "lacks the required attribute 'axis'"},
    {"y = Concat(x, x) axis=0.5", "has a float for the attribute 'axis', which takes an integer"},
    {"y = Squeeze(x) axes=[0]",
     "has the attribute 'axes', which this version of the operator does not take"},
    {"y = Add(x, n)", "has float32 for 'A' and int64 for 'B', which must have the same type"},
    {"y = Sigmoid(n)", "has a tensor of int64 for the input 'X', which does not take that type"},
    {"s = SequenceEmpty(); y = Relu(s)", "has a sequence for the input 'X', which takes a tensor"},
    {"opset 13; y = HardSwish(x)", "needs opset 14, but the model imports 13"},
    {"opset 11; y = Upsample(x, x)", "was withdrawn in opset 10, and the model imports 11"},
};

START_TEST(describes_how_a_node_breaks_its_signature)
{
    const Node *node = node_of(faults[_i].source);
    Facts *facts;
    assert_ok(facts_infer(&facts, node->graph->model, &test_error));
    Text why = {0};
    ck_assert(node_breaks_signature(&why, node, facts) == (faults[_i].fault[0] != '\0'));
    ck_assert_str_eq(text_finish(&why, &test_arena), faults[_i].fault);
    facts_free(facts);
}
END_TEST

TEST_CASE(table)
{
    tcase_add_loop_test(tcase, rows_are_sorted_and_have_signatures, 0, COUNT_OF(domains));
    tcase_add_loop_test(tcase, every_operator_from_opset_7_on_has_a_row, 0, COUNT_OF(domains));
    tcase_add_test(tcase, traits_follow_the_version);
    tcase_add_test(tcase, sets_of_inputs_have_no_end);
    tcase_add_test(tcase, a_newer_opset_is_known_only_while_the_node_fits);
    tcase_add_loop_test(tcase, describes_how_a_node_breaks_its_signature, 0, COUNT_OF(faults));
}

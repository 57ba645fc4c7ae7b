/* Models that break the specification, or whose versions and declarations mislead. */
#include "ir/edit.h"
#include "tests/lint/expect.h"

#define CONV "input x float32[1,4,8,8]; const w float32[4,4,1,1] ~0.3; a = Conv(x, w)\n"

static const Example specification[] = {
    {"undefined-value", FIRES, "Add 'y_node' reads 'ghost', which nothing defines",
     CONV "y = Add(a, ghost); output y\n"},
    {"undefined-value", FIRES, "nothing defines the output 'y'", CONV "output y\n"},
    {"undefined-value", FIRES, "(in function local.F)",
     "opset 17; opset local 1; function local.F { input v; d = Add(v, ghost); output d }\n" CONV
     "y = local.F(a); output y\n"},
    {"undefined-value", SILENT, NULL,
     CONV "const pads int64[8] 0; y = Pad(a, pads, _); output y\n"},

    {"duplicate-name", REPAIRED, "two nodes with same node name",
     CONV "twin: b = Relu(a); twin: y = Neg(b); output y\n"},
    {"duplicate-name", REPAIRED, "a second value is named 'b'",
     CONV "one: b = Relu(a); two: b = Neg(a); y = Abs(b); output y\n"},
    {"duplicate-name", REPAIRED, "(in main/y_node.then_branch)",
     CONV "input c bool[]; y = If(c) then_branch={ a = Relu(x); output a } else_branch={\n"
          "e = Neg(a); output e }; output y\n"},
    {"duplicate-name", SILENT, NULL,
     CONV "input c bool[]; y = If(c) then_branch={ t = Relu(a); output t } else_branch={\n"
          "t = Neg(a); output t }; output y\n"},

    {"cycle", FIRES, "Add 'b_node' reads Relu 'c_node'",
     CONV "b = Add(a, c); c = Relu(b); output c\n"},
    {"cycle", SILENT, NULL, "input x float32[2]; y = Neg(b); b = Relu(x); output y\n"},

    {"unsorted-nodes", REPAIRED, "Neg 'y_node' is listed before",
     "input x float32[2]; y = Neg(b); b = Relu(x); output y\n"},
    {"unsorted-nodes", REPAIRED, "If 'y_node' is listed before",
     "input x float32[2]; input c bool[]\n"
     "y = If(c) then_branch={ t = Neg(b); output t } else_branch={ e = Abs(x); output e }\n"
     "b = Relu(x); output y\n"},
    {"unsorted-nodes", SILENT, NULL, CONV "b = Add(a, c); c = Relu(b); output c\n"},

    {"unknown-operator", FIRES,
     "warning[unknown-operator]: Pick 'y_node' is not a known operator of plugin",
     "opset 17; opset plugin 1\n" CONV "y = plugin.Pick(a); output y\n"},
    {"unknown-operator", FIRES, "note[unknown-operator]",
     "opset 17; opset com.microsoft 1\n" CONV "y = com.microsoft.Novelty(a); output y\n"},
    {"unknown-operator", SILENT, NULL,
     "opset 17; opset com.microsoft 1\n" CONV "y = com.microsoft.Gelu(a); output y\n"},
    {"unknown-operator", SILENT, NULL,
     "opset 17; opset local 1; function local.F { input v; d = Neg(v); output d }\n" CONV
     "y = local.F(a); output y\n"},

    {"operator-signature", FIRES, "has 1 output, but a branch with 2",
     "input x float32[2]; input c bool[]\n"
     "y = If(c) then_branch={ t = Neg(x); u = Exp(x); output t; output u }"
     " else_branch={ e = Abs(x); output e }; output y\n"},
    {"operator-signature", FIRES, "'axis'", CONV "y = Concat(a, a); output y\n"},
    {"operator-signature", FIRES, "Squeeze 'y_node'", CONV "y = Squeeze(a) axes=[0]; output y\n"},
    {"operator-signature", FIRES, "Gelu 'y_node'", CONV "y = Gelu(a); output y\n"},
    {"operator-signature", FIRES, "Add 'y_node'",
     CONV "const k int64[] 1; y = Add(a, k); output y\n"},
    {"operator-signature", SILENT, NULL, "opset 12\n" CONV "y = Squeeze(a) axes=[0]; output y\n"},

    {"shape-conflict", FIRES, "has both scales and sizes",
     "input x float32[1,2]; const zoom float32[2] 1 2; const size int64[2] 1 4\n"
     "y = Resize(x, _, zoom, size); output y\n"},
    {"shape-conflict", FIRES, "error[shape-conflict]: Add 'y_node'",
     CONV "const k float32[7] 1; y = Add(a, k); output y\n"},
    {"shape-conflict", FIRES, "warning[shape-conflict]",
     CONV "const k float32[7] 1; input c bool[]\n"
          "y = If(c) then_branch={ t = Add(a, k); output t } else_branch={\n"
          "e = Neg(a); output e }; output y\n"},
    {"shape-conflict", SILENT, NULL,
     "input x float32[n]; const k float32[7] 1; y = Add(x, k); output y\n"},

    {"declared-shape", REPAIRED, "its size follows the input's",
     "input x float32[n,4]; a = Relu(x); declare a float32[1,4]; y = Neg(a); output y\n"},
    {"declared-shape", REPAIRED, "with a negative size",
     "input x float32[-1,4]; y = Relu(x); output y float32[-1,4]\n"},
    {"declared-shape", REPAIRED, "it is float32[1,4,8,8]", CONV "output a float32[1,4,8,9]\n"},
    {"declared-shape", SILENT, NULL,
     CONV "declare a float32[?,4,h,8]; y = Neg(a); output y float32\n"},

    {"duplicate-opset", SILENT, NULL, "opset 17; opset com.microsoft 1\n" CONV "output a\n"},

    {"old-opset", REPAIRED, "opset 12 has no per-channel scales",
     "opset 12\n" CONV "y = Squeeze(a) axes=[0]; output y\n"},
    {"old-opset", SILENT, NULL, "opset 13\n" CONV "output a\n"},
    {"old-opset", SILENT, NULL, "opset 12; input x float32[2]; y = Relu(x); output y\n"},

    {"ir-version", REPAIRED, "the IR version is 11, but 8 suffices", "ir 11\n" CONV "output a\n"},
    {"ir-version", REPAIRED, "error[ir-version]", "ir 0\n" CONV "output a\n"},
    {"ir-version", SILENT, NULL, "ir 10; opset 21\n" CONV "output a\n"},
};

TEST_EXAMPLES(specification)

static Model *importing_also(int64_t version)
{
    Model *model = sketch(CONV "output a");
    VECTOR_PUSH(&model->arena, &model->opsets, (Opset){"", version, NULL});
    return model;
}

START_TEST(two_imports_are_merged_if_the_last_fits)
{
    assert_outcome(importing_also(17), "duplicate-opset", REPAIRED, "proper ai.onnx domain");
    assert_outcome(importing_also(13), "duplicate-opset", REPAIRED, "version 17 and 13");
    Model *model = importing_also(13);
    node_set_operator(model->graph->first, "", "Trilu");
    assert_outcome(model, "duplicate-opset", FIRES, "error[duplicate-opset]");
}
END_TEST

START_TEST(a_domain_must_be_imported)
{
    Model *model = sketch("opset 17; opset plugin 1\n" CONV "y = plugin.Pick(a); output y");
    assert_outcome(model, "operator-signature", SILENT, NULL);
    model->opsets.count--;
    assert_outcome(model, "operator-signature", FIRES, "which the model does not import");
}
END_TEST

static Model *with_weight_in_state(TensorState state)
{
    Model *model = sketch(CONV "output a");
    Value *weight = value_named(model, "w");
    Tensor *tensor = arena_copy(&model->arena, weight->initializer, 1, sizeof *tensor);
    tensor->state = state;
    tensor->payload = (Bytes){0};
    tensor->fault = "a \033 fault";
    value_set_initializer(weight, tensor);
    return model;
}

START_TEST(each_kind_of_unreadable_tensor_has_its_rule)
{
    Model *damaged = with_weight_in_state(TENSOR_BAD_DATA);
    assert_outcome(damaged, "tensor-data", FIRES, "'w' cannot be read\n   a \\x1b fault");
    assert_outcome(damaged, "external-data", SILENT, NULL);
    Model *incomplete = with_weight_in_state(TENSOR_BAD_SIDE_FILE);
    assert_outcome(incomplete, "external-data", FIRES, "Copy the whole data file");
    assert_outcome(incomplete, "tensor-data", SILENT, NULL);
    assert_outcome(with_weight_in_state(TENSOR_SPARSE), "tensor-data", SILENT, NULL);
}
END_TEST

TEST_CASE(edited_models)
{
    tcase_add_test(tcase, two_imports_are_merged_if_the_last_fits);
    tcase_add_test(tcase, a_domain_must_be_imported);
    tcase_add_test(tcase, each_kind_of_unreadable_tensor_has_its_rule);
}

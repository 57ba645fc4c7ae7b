/* The rules for quantized models and for targets. */
#include "lint/lint.h"
#include "target/targets.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define COMMON                                                                                     \
    "opset 21; opset com.microsoft 1; input x float32[1,2,4,4]\n"                                  \
    "const s float32[] 0.1; const u uint8[] 128; const i int8[] 0; const wide uint16[] 0\n"        \
    "const f float32[2,2,1,1] ~0.3\n"
#define ROUND(to, from, scale, zero)                                                               \
    to "_q = QuantizeLinear(" from ", " scale ", " zero ")\n" to " = DequantizeLinear(" to         \
       "_q, " scale ", " zero ")\n"
#define WEIGHT(numbers) "const wi int8[2,2,1,1] " numbers "; w = DequantizeLinear(wi, s, i)\n"
#define LAYER(numbers, zero)                                                                       \
    COMMON WEIGHT(numbers) ROUND("d", "x", "s", zero) "c = Conv(d, w)\n" ROUND("r", "c", "s", zero)
#define ODD_LAYER                                                                                  \
    COMMON "const wi int8[2,1,1,3] 100 0 100 0 0 0; w = DequantizeLinear(wi, s, i); input grey "   \
           "float32[1,1,4,4]\n" ROUND("d", "grey", "s", "u") "c = Conv(d, w)\n" ROUND("r", "c",    \
                                                                                      "s", "u")
#define PRODUCT                                                                                    \
    COMMON "const wi int8[4,4] 1; w = DequantizeLinear(wi, s, i)\n" ROUND(                         \
        "d", "x", "s", "u") "m = MatMul(d, w)\n"
#define SILU "g = Sigmoid(r); y = Mul(r, g); output y"
#define HEAD(step, zero)                                                                           \
    COMMON "const side float32[] 640; const step float32[] " step "\n"                             \
           "c = Conv(x, f); p = Sigmoid(c); b = Mul(p, side); j = Concat(b, p) axis=1\n" ROUND(    \
               "y", "j", "step", zero) "output y"
#define RESIZE "y = Resize(x, _, k); output y"
#define BIASED(scale)                                                                              \
    COMMON WEIGHT("1") ROUND("d", "x", "s", "u") "const bi int32[2] 5; const bs float32[] " scale  \
                                                 "\nb = DequantizeLinear(bi, bs)\n"                \
                                                 "c = Conv(d, w, b)\n" ROUND("y", "c", "s", "u")
#define KERNEL(numbers)                                                                            \
    COMMON "const wi int8[2,2,1,1] " numbers "; q = QuantizeLinear(x, s, u)\n"                     \
           "c = QLinearConv(q, s, u, wi, s, i, s, u)\n"
#define SUPPRESSION(step)                                                                          \
    COMMON "input b float32[1,8,4]; input p float32[1,1,8]; const t float32[] " step               \
           "\n" ROUND("d", "b", "t", "u") "y = NonMaxSuppression(d, p); output y"
#define BRANCH                                                                                     \
    "input t bool[]; y = If(t) then_branch={ a = Neg(x); output a } "                              \
    "else_branch={ b = Abs(x); output b }; output y"

static const struct {
    const char *rule, *target;
    const char *model;
    const char *words; /* of its one finding, as described below; NULL for a near miss */
} cases[] = {
    {"already-quantized", NULL, LAYER("1", "u"), "note: the model is quantized, in QDQ form"},
    {"already-quantized", NULL, KERNEL("1"), "QOperator form; integer weights in 1 of 1"},
    {"already-quantized", NULL, COMMON "y = Conv(x, f); output y", NULL},

    {"crushed-range", NULL, HEAD("2.5", "u"), "from 0 to 1 with a scale of 2.5"},
    {"crushed-range", NULL, HEAD("2.5", "u") ";" ROUND("z", "y", "step", "u"), "'y_q_node'"},
    {"crushed-range", NULL, HEAD("0.6", "u"), "a scale of 0.6"},
    {"crushed-range", NULL, HEAD("0.01", "wide"), NULL},
    {"crushed-range", NULL,
     KERNEL("1") "const step float32[] 2.5; p = com.microsoft.QLinearSigmoid(c, s, u, s, u)\n"
                 "j = com.microsoft.QLinearConcat(step, u, c, s, u, p, s, u) axis=1; output j",
     "QLinearConcat 'j_node' rounds values from 0 to 1"},
    {"crushed-range", NULL,
     COMMON "const mask float32[4] 0 0 0 -1e9; const step float32[] 4e6; m = Add(x, mask)\n" ROUND(
         "d", "m", "step", "u") "p = Softmax(d); y = Conv(p, f); output y",
     "rounds masked values"},
    {"crushed-range", NULL, SUPPRESSION("1300"), "reads boxes rounded with a scale of 1.3e+03"},
    {"crushed-range", NULL, SUPPRESSION("2.5"), NULL},
    {"crushed-range", NULL, LAYER("1", "u") SILU, NULL},

    {"quantized-shape-operand", NULL,
     COMMON "const t float32[] 0.0157480315; e = Constant() value=float32[4] 1 1 2 2\n" ROUND(
         "k", "e", "t", "i") RESIZE,
     "it arrives as 1.008, 1.008, 2, 2"},
    {"quantized-shape-operand", NULL,
     COMMON "const e int8[4] 10 10 21 21; k = DequantizeLinear(e, s, i)\n" RESIZE,
     "the shape of Resize 'y_node'; it arrives as 1, 1, 2.1, 2.1"},
    {"quantized-shape-operand", NULL,
     LAYER("1", "u") "const k float32[4] 1 1 2 2; y = Resize(r, _, k); output y", NULL},
    {"quantized-shape-operand", NULL, LAYER("1", "u") "n = Shape(r); y = Reshape(x, n); output y",
     NULL},

    {"bad-scale", NULL, COMMON "const t float32[] inf\n" ROUND("y", "x", "t", "u"), "scale of inf"},
    {"bad-scale", NULL, COMMON "const t float32[] 0\n" ROUND("y", "x", "t", "u"), "scale of 0"},
    {"bad-scale", NULL,
     COMMON "const t float32[2] 1 -2; const wi int8[2] 1; y = DequantizeLinear(wi, t) axis=0",
     "scale of -2; 1 of the 2 scales"},
    {"bad-scale", NULL,
     KERNEL("1") "const t float32[] 0; y = com.microsoft.QLinearSigmoid(c, s, u, t, u)",
     "QLinearSigmoid"},
    {"bad-scale", NULL, BIASED("0.1"), "has a scale of 0.1, not 0.01"},
    {"bad-scale", NULL, BIASED("0.01"), NULL},
    {"bad-scale", NULL, BIASED("0.01") "g = Gemm(d, w, b) alpha=0.25", "0.01, not 0.0025"},
    {"bad-scale", NULL, COMMON "const t float32[] 1e-20\n" ROUND("y", "x", "t", "u"), NULL},

    {"saturating-weights", NULL, LAYER("100 100 100 -100", "u"), "1 of the 2 pairs"},
    {"saturating-weights", NULL, KERNEL("100"), "the worst pair adds up to 200"},
    {"saturating-weights", NULL, LAYER("64", "u"), NULL},
    {"saturating-weights", NULL, LAYER("100", "i") SILU, NULL},
    {"saturating-weights", "openvino", LAYER("100", "u"), "2 of the 2 pairs"},
    {"saturating-weights", "openvino", ODD_LAYER, "the worst pair adds up to 200"},
    {"saturating-weights", NULL, ODD_LAYER, NULL},
    {"saturating-weights", "vnni", LAYER("100", "u"), NULL},
    {"saturating-weights", "qnn", LAYER("100", "u"), NULL},
    {"saturating-weights", NULL, LAYER("100", "u") "meta " TARGET_METADATA_KEY " \"arm\"", NULL},

    {"unfused-kernel", NULL, LAYER("1", "i") SILU, "warning: Conv 'c_node' gets no integer kernel"},
    {"unfused-kernel", NULL, LAYER("1", "wide"), "only 8-bit"},
    {"unfused-kernel", NULL, LAYER("1", "u") "y = Conv(r, w); output y",
     "note: Conv 'y_node' gets no integer kernel: its output"},
    {"unfused-kernel", NULL, LAYER("1", "u") "y = ConvTranspose(r, w); output y", "has none"},
    {"unfused-kernel", NULL, LAYER("1", "u") "y = Conv(r, f); output y", "its weight is not"},
    {"unfused-kernel", NULL, PRODUCT "y = Relu(m); output y", "passes a float Relu"},
    {"unfused-kernel", NULL, PRODUCT ROUND("y", "m", "s", "u") "output y; output m",
     "only some readers"},
    {"unfused-kernel", NULL, PRODUCT "a = Sum(m); y = Relu(a); output y", NULL},
    {"unfused-kernel", NULL, LAYER("1", "u") SILU, NULL},
    {"unfused-kernel", NULL, LAYER("1", "i") "output r", NULL},
    {"unfused-kernel", "arm", LAYER("1", "i") SILU, NULL},
    {"unfused-kernel", "tensorrt", LAYER("1", "i") "y = Conv(r, w); output y", NULL},

    {"target-rejects", "tensorrt", COMMON ROUND("y", "x", "s", "u"), "uint8 tensors"},
    {"target-rejects", "tensorrt", COMMON "const k int8[] 3\n" ROUND("y", "x", "s", "k"),
     "a zero point other than 0"},
    {"target-rejects", "tensorrt", COMMON "const b int32[2] 5; y = DequantizeLinear(b, s)",
     "an int32 bias"},
    {"target-rejects", "tensorrt", LAYER("1", "i"), NULL},
    {"target-rejects", "qnn", KERNEL("1"), "integer operators"},
    {"target-rejects", "qnn", COMMON "a, b, c = DynamicQuantizeLinear(x)", "dynamic activations"},
    {"target-rejects", "qnn", "input x float32[n,2]; y = Neg(x); output y", "needs fixed sizes"},
    {"target-rejects", "qnn", COMMON BRANCH, "control flow"},
    {"target-rejects", "qnn", COMMON "y = NonZero(x); output y", "depend on the data"},
    {"target-rejects", "qnn", COMMON "const t float32[] 1e-8\n" ROUND("y", "x", "t", "u"),
     "a range below 0.0001"},
    {"target-rejects", "qnn",
     COMMON "const wi int8[4,2] 1; const t float32[2] 1; w = DequantizeLinear(wi, t)\n"
            "y = MatMul(x, w); output y",
     "a scale for each channel"},
    {"target-rejects", "qnn", LAYER("1", "wide"), NULL},
    {"target-rejects", "cpu", COMMON BRANCH, NULL},
    {"target-rejects", NULL, COMMON BRANCH, NULL},

    {"target-float", "qnn", LAYER("1", "u") SILU, "'g_node' runs in float, like 1 more"},
    {"target-float", "tensorrt", LAYER("1", "i") "y = Conv(r, f); output y", "not all quantized"},
    {"target-float", "qnn", LAYER("1", "u") "output r", NULL},
    {"target-float", NULL, LAYER("1", "u") SILU, NULL},
};

typedef struct {
    const Model *model;
    LintOptions options;
} Request;

/* A line for each finding: "severity: message; detail; detail". */
static Status describe(Text *text, void *user, Error *error)
{
    const Request *request = user;
    Facts *facts;
    TRY(facts_infer(&facts, request->model, error));
    LintResult result;
    Status status = lint_model(&result, request->model, facts, &request->options, error);
    for (size_t i = 0; status == STATUS_OK && i < result.findings.count; i++) {
        const Finding *finding = result.findings.items[i];
        text_printf(text, "%s%s: %s", i ? "\n" : "", severity_name(finding->severity),
                    finding->message);
        for (size_t j = 0; j < finding->details.count; j++)
            text_printf(text, "; %s", finding->details.items[j]);
    }
    if (status == STATUS_OK)
        lint_result_free(&result);
    facts_free(facts);
    return status == STATUS_OK ? text_status(text, error) : status;
}

static Request request_for(size_t index)
{
    Request request = {.model = sketch("%s", cases[index].model)};
    VECTOR_PUSH(&test_arena, &request.options.select, cases[index].rule);
    if (cases[index].target)
        assert_ok(target_find(&request.options.target, cases[index].target, &test_error));
    return request;
}

START_TEST(a_rule_fires_once_or_not_at_all)
{
    Request request = request_for(_i);
    Text text = {0};
    assert_ok(describe(&text, &request, &test_error));
    const char *found = text_finish(&text, &test_arena);
    if (!cases[_i].words) {
        ck_assert_str_eq(found, "");
        return;
    }
    assert_contains(found, cases[_i].words);
    ck_assert_msg(!strchr(found, '\n'), "more than one finding: %s", found);
}
END_TEST

START_TEST(the_rules_survive_allocation_faults)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (i > 0 && same_string(cases[i].rule, cases[i - 1].rule))
            continue;
        Request request = request_for(i);
        assert_survives_allocation_faults(describe, &request);
    }
}
END_TEST

TEST_CASE(quantized)
{
    tcase_add_loop_test(tcase, a_rule_fires_once_or_not_at_all, 0, COUNT_OF(cases));
    tcase_add_test(tcase, the_rules_survive_allocation_faults);
}

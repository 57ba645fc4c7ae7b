#include "infer/notes.h"
#include "lint/rule.h"

static const Fix redeclare = {"declared-shapes", true, "declare what inference proves", NULL};

static const struct {
    const char *fault, *consequence;
} words[] = {
    [CLAIM_STALE] =
        {"but its size follows the input's",
         "ONNX Runtime 1.17, 1.18 and 1.26 can fold the stale size into the graph, and "
         "then stop with \"The input tensor cannot be reshaped to the requested shape\"."},
    [CLAIM_NEGATIVE] =
        {"with a negative size",
         "Inference computes with that number. Quantizing with ONNX Runtime 1.17, 1.18 "
         "or 1.26 can end in \"[ShapeInferenceError] Invalid position of 0\"."},
    [CLAIM_CONTRADICTED] =
        {"which it cannot be",
         "ONNX's checker says \"Inferred shape and existing shape differ\" or \"Inferred "
         "elem type differs\", and tools that trust the declaration go wrong."},
};

static void report(Lint *lint, const Claim *claim)
{
    Text declared = {0}, inferred = {0};
    text_append_type(&declared, claim->declared);
    Finding *finding =
        lint_at_value(lint, claim->value, "%s is declared as %s, %s", lint_name(lint, claim->value),
                      text_finish(&declared, lint->arena), words[claim->kind].fault);
    if (claim->kind != CLAIM_NEGATIVE) {
        text_append_fact(&inferred, fact_of(lint->facts, claim->value));
        lint_detail(lint, finding, "it is %s", text_finish(&inferred, lint->arena));
    }
    finding->consequence = words[claim->kind].consequence;
    lint_fix(lint, finding, &redeclare);
}

static void check(Lint *lint)
{
    const Notes *notes = facts_notes(lint->facts);
    for (size_t i = 0; i < notes->claims.count; i++)
        report(lint, &notes->claims.items[i]);
}

const Rule declared_shape_rule = {
    .name = "declared-shape",
    .severity = SEVERITY_WARNING,
    .summary = "a declared shape is stale, negative or wrong",
    .detects = "A type in value_info, or on an input or output, that gives a number for a size "
               "that follows the inputs, writes -1 for a free size, or contradicts what "
               "inference proves. A declaration that only says less than is known is fine.",
    .harm = "Runtimes and simplifiers trust declarations. After a batch size is made "
            "dynamic by hand, the inner shapes still say 1; ONNX Runtime folds that in and "
            "fails with \"The input tensor cannot be reshaped to the requested shape\". With "
            "-1, inference computes nonsense and says \"Invalid position of 0\".",
    .remedy = "onnx-prune drops or corrects the declarations, and gives each negative size a "
              "name.",
    .check = check,
};

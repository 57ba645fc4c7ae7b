#include "lint/rule.h"
#include "lint/stored.h"

static void check(Lint *lint)
{
    lint_unreadable_tensors(
        lint, TENSOR_BAD_DATA,
        "No runtime can load the model, and the rules that read weights skip this one.",
        "The file is damaged, or was written wrongly. Export or download it again.");
}

const Rule tensor_data_rule = {
    .name = "tensor-data",
    .severity = SEVERITY_ERROR,
    .summary = "a tensor's data does not match its type and shape",
    .detects = "An initializer, or a tensor in an attribute, with a negative size, an "
               "impossible type, or more or fewer bytes than its shape needs.",
    .harm = "No runtime loads the model. It comes from editing the dims or the type of a "
            "tensor without its data.",
    .remedy = "Export or download the model again.",
    .check = check,
};

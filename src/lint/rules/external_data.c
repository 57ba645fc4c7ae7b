#include "lint/rule.h"
#include "lint/stored.h"

static void check(Lint *lint)
{
    lint_unreadable_tensors(
        lint, TENSOR_BAD_SIDE_FILE,
        "No runtime can load the model from here, and the rules that read weights skip "
        "this one.",
        "Copy the whole data file into the model's folder, under the name that the model gives.");
}

const Rule external_data_rule = {
    .name = "external-data",
    .severity = SEVERITY_ERROR,
    .summary = "a tensor's side file is missing, too short or outside the folder",
    .detects = "A tensor whose external data cannot be opened, ends before the tensor does, or "
               "lies outside the model's folder. A symbolic link counts as the file that it "
               "leads to, which may also lie in the folder that the model itself links into, as in "
               "Hugging Face's cache.",
    .harm =
        "A model with external data is two files or more. Copying only the .onnx file, "
        "or renaming the other, leaves a model that no runtime loads. ONNX Runtime also refuses "
        "a file from another folder, which could be any of yours.",
    .remedy = "Keep the data file beside the model, under its original name. To rename both, "
              "write the model anew with onnx-prune.",
    .check = check,
};

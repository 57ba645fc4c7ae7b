#include "lint/rule.h"

static const Fix freeze = {"freeze-initializers", true, "drop it from the inputs", NULL};

static void check(Lint *lint)
{
    const PortList *inputs = &lint->model->graph->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        const Value *value = inputs->items[i].value;
        if (!value->initializer)
            continue;
        Finding *finding = lint_at_value(lint, value, "the initializer %s is also an input",
                                         lint_name(lint, value));
        finding->consequence =
            "A caller may override it, so nothing is folded from it. ONNX Runtime logs "
            "\"appears in graph inputs and will not be treated as constant value/weight\".";
        lint_fix(lint, finding, &freeze);
    }
}

const Rule initializer_as_input_rule = {
    .name = "initializer-as-input",
    .severity = SEVERITY_WARNING,
    .summary = "a weight is also an input, and can be overridden",
    .detects = "An initializer of the main graph that is listed among its inputs. IR version 3 "
               "demanded that; PyTorch still does it with keep_initializers_as_inputs.",
    .harm = "Such a value is only a default. ONNX Runtime warns that it \"appears in graph "
            "inputs and will not be treated as constant value/weight\", and leaves "
            "BatchNormalization and other constant arithmetic unfolded.",
    .remedy = "onnx-prune drops it from the inputs. Do not use that if you really feed it.",
    .check = check,
};

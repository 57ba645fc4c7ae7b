#include "lint/rule.h"

static const Fix drop = {"unused-initializers", true, "remove it", NULL};

static void report(Lint *lint, const Value *value)
{
    Text size = {0};
    text_append_size(&size, value->initializer->payload.size);
    Finding *finding = lint_at_value(lint, value, "nothing reads the initializer %s (%s)",
                                     lint_name(lint, value), text_finish(&size, lint->arena));
    finding->consequence =
        "ONNX Runtime logs \"Removing initializer ... It is not used by any node and "
        "should be removed from the model\" on every load.";
    lint_fix(lint, finding, &drop);
}

static void check(Lint *lint)
{
    for (size_t i = 0; i < lint->graphs.count; i++)
        FOR_EACH_INITIALIZER(value, lint->graphs.items[i])
            if (!value_is_read(value) && !(value->is_input && value->graph->owner))
                report(lint, value);
}

const Rule unused_initializer_rule = {
    .name = "unused-initializer",
    .severity = SEVERITY_WARNING,
    .summary = "nothing reads a stored tensor",
    .detects = "An initializer that no node reads and that is no output. A read from inside a "
               "subgraph counts.",
    .harm = "It takes up room, and ONNX Runtime warns of each on every load: \"Removing "
            "initializer 'NAME'. It is not used by any node and should be removed from the "
            "model.\" Hundreds of these lines bury the message that matters.",
    .remedy = "onnx-prune removes it.",
    .check = check,
};

#include "lint/rules.h"

#include "base/suggest.h"

/* One a line, in the manual's order. */
static const Rule *const rules[] = {
    /* The specification */

    /* Quantizing a float model */

    /* A model that is already quantized */

    /* Targets */

    NULL,
};

const Rule *rule_at(size_t index)
{
    return index < COUNT_OF(rules) ? rules[index] : NULL;
}

Status rule_find(const Rule **rule, const char *name, Error *error)
{
    Suggestions suggestions = {.typed = name};
    for (size_t i = 0; rules[i]; i++) {
        *rule = rules[i];
        if (same_string(rules[i]->name, name))
            return STATUS_OK;
        suggestions_offer(&suggestions, rules[i]->name);
    }
    error_set(error, STATUS_INVALID, "there is no rule '%s'", name);
    error_hint(error, "onnx-lint --list-rules names them all");
    return suggestions_hint(&suggestions, error);
}

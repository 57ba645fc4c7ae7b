#include "draw/lookup.h"

#include <ctype.h>

#include "base/printable.h"
#include "base/suggest.h"
#include "ir/query.h"

enum { MOST_ENDINGS = 8 };

/* An ending that ONNX Runtime puts on the name of a tensor, or of a node. Digits may follow. */
typedef struct {
    const char *text;
    bool is_of_node;
} Ending;

static const Ending endings[] = {
    /* The calibrator's */
    {"_ReduceMax", false},
    {"_ReduceMin", false},
    {"_Reshape", false},
    /* The quantizer's */
    {"_QuantizeLinear", false},
    {"_DequantizeLinear", false},
    {"_Input", false},
    {"_Output", false},
    {"_quantized", false},
    {"_scale", false},
    {"_zero_point", false},
    {"_convert", false},
    {"_quant", true},
    {"_output", true},
    {"_output_scale_mul", true},
    {"_scales_mul", true},
    {"_cast", false},
    {"_bias_add", false},
    /* The optimizer's */
    {"_token", true},
    {"/duplicated", true},
    {"_nchwc", false},
    {"_nhwc", false},
};

static const char *skip_slashes(const char *name)
{
    return name + strspn(name, "/");
}

bool node_is_in_scope(const Node *node, const char *scope)
{
    const char *name = skip_slashes(node->name);
    scope = skip_slashes(scope);
    size_t length = strlen(scope);
    while (length > 0 && scope[length - 1] == '/')
        length--;
    return length > 0 && strncmp(name, scope, length) == 0 && name[length] == '/';
}

static bool find_exactly(Referent *referent, const Model *model, const char *name, bool node_first)
{
    if (!*name)
        return false;
    const Node *node = graph_find_node(model->graph, name);
    const Value *value = graph_find_value(model->graph, name);
    *referent =
        node && (node_first || !value) ? (Referent){.node = node} : (Referent){.value = value};
    return node || value;
}

static bool find_scope(Referent *referent, const Model *model, const char *name)
{
    FOR_EACH_NODE_DEEP(node, model->graph) {
        if (node_is_in_scope(node, name)) {
            *referent = (Referent){.scope = name};
            return true;
        }
    }
    return false;
}

/* ONNX Runtime writes Name:'x', "x" and (x), and a sentence may end after any of them. */
static const char *unquote(Arena *arena, const char *name)
{
    static const char label[] = "Name:";
    if (starts_with(name, label))
        name += strlen(label);
    name += strspn(name, " '\"(");
    size_t length = strlen(name);
    while (length > 0 && strchr(" '\").,", name[length - 1]))
        length--;
    return arena_strndup(arena, name, length);
}

/* The ending of the first `*length` bytes, which it takes off; or NULL. */
static const Ending *take_ending(const char *name, size_t *length)
{
    size_t end = *length;
    while (end > 0 && isdigit((unsigned char)name[end - 1]))
        end--;
    if (end > 0 && end < *length && name[end - 1] == '_')
        end--;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t size = strlen(endings[i].text);
        if (size < end && memcmp(name + end - size, endings[i].text, size) == 0) {
            *length = end - size;
            return &endings[i];
        }
    }
    return NULL;
}

static Status refuse(Arena *arena, const Model *model, const char *name, const char *stem,
                     Error *error)
{
    Suggestions suggestions = {.typed = name};
    for (int attempt = 0; attempt < 2 && suggestions.count == 0; attempt++) {
        for (size_t i = 0; i < model->nodes.count; i++)
            if (!model->nodes.items[i]->is_removed)
                suggestions_offer(&suggestions, model->nodes.items[i]->name);
        for (size_t i = 0; i < model->values.count; i++)
            if (!model->values.items[i]->is_removed)
                suggestions_offer(&suggestions, model->values.items[i]->name);
        suggestions.typed = stem;
    }
    const char *shown = printable(arena, name);
    TRY(arena_status(arena, error));
    error_set(error, STATUS_INVALID, "%s: no node, tensor or scope is named '%s'", model->path,
              shown);
    error_hint(error, "onnx-shapes lists the tensors");
    suggestions_hint(&suggestions, error);
    return STATUS_INVALID;
}

Status referent_find(Referent *referent, Arena *arena, const Model *model, const char *name,
                     Error *error)
{
    if (find_exactly(referent, model, name, true))
        return STATUS_OK;
    const char *bare = unquote(arena, name);
    if (find_exactly(referent, model, bare, true) || find_scope(referent, model, bare))
        return arena_status(arena, error);

    const char *stem = bare;
    size_t length = strlen(bare);
    for (int taken = 0; taken < MOST_ENDINGS; taken++) {
        const Ending *ending = take_ending(bare, &length);
        if (!ending)
            break;
        stem = arena_strndup(arena, bare, length);
        if (find_exactly(referent, model, stem, ending->is_of_node))
            return arena_status(arena, error);
    }
    return refuse(arena, model, bare, stem, error);
}

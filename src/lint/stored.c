#include "lint/stored.h"

#include "base/path.h"
#include "base/printable.h"
#include "lint/rule.h"

void lint_each_stored(Lint *lint, void (*visit)(Lint *lint, const Value *value))
{
    for (size_t i = 0; i < lint->graphs.count; i++) {
        FOR_EACH_INITIALIZER(value, lint->graphs.items[i])
            visit(lint, value);
        FOR_EACH_NODE(node, lint->graphs.items[i])
            if (value_stored_tensor(node_output(node, 0)))
                visit(lint, node->outputs[0]);
    }
}

typedef struct {
    Lint *lint;
    TensorState state;
    const char *consequence, *help;
} Search;

static const char *printable_whole(Arena *arena, const char *string)
{
    Text text = {0};
    text_append_printable(&text, string);
    return text_finish(&text, arena);
}

/* An exporter may have stored the whole path of a side file, on any system. */
static void add_local_detail(Arena *arena, Finding *finding, const char *fault,
                             const char *location)
{
    const char *base = path_base(location), *backslash = strrchr(base, '\\');
    size_t folders = (size_t)((backslash ? backslash + 1 : base) - location);
    const char *place = strstr(fault, location);
    if (place && folders > 0)
        VECTOR_PUSH(arena, &finding->local_details,
                    printable_whole(arena, arena_printf(arena, "%.*s.../%s", (int)(place - fault),
                                                        fault, place + folders)));
}

static void explain(const Search *search, Finding *finding, const Tensor *tensor)
{
    Arena *arena = search->lint->arena;
    const char *fault = tensor->fault ? tensor->fault : "";
    lint_detail(search->lint, finding, "%s", printable_whole(arena, fault));
    if (tensor->side_file)
        add_local_detail(arena, finding, fault, tensor->side_file);
    finding->consequence = search->consequence;
    finding->help = search->help;
}

static void examine_attribute(const Search *search, const Node *node, const Attribute *attribute)
{
    Lint *lint = search->lint;
    bool is_list = attribute->kind == ATTRIBUTE_TENSORS;
    if (attribute->reference || (!is_list && attribute->kind != ATTRIBUTE_TENSOR))
        return;
    for (size_t i = 0; i < (is_list ? attribute->count : 1); i++) {
        const Tensor *tensor = is_list ? attribute->tensors[i] : attribute->tensor;
        if (!tensor || tensor->state != search->state)
            continue;
        Finding *finding =
            lint_at_node(lint, node, "the attribute '%s' of %s cannot be read",
                         printable(lint->arena, attribute->name), lint_node(lint, node));
        explain(search, finding, tensor);
    }
}

void lint_unreadable_tensors(Lint *lint, TensorState state, const char *consequence,
                             const char *help)
{
    Search search = {lint, state, consequence, help};
    for (size_t i = 0; i < lint->all_graphs.count; i++) {
        FOR_EACH_INITIALIZER(value, lint->all_graphs.items[i]) {
            if (value->initializer->state != state)
                continue;
            Finding *finding = lint_at_value(lint, value, "the initializer %s cannot be read",
                                             lint_name(lint, value));
            explain(&search, finding, value->initializer);
        }
        FOR_EACH_NODE(node, lint->all_graphs.items[i])
            for (size_t k = 0; k < node->attributes.count; k++)
                examine_attribute(&search, node, &node->attributes.items[k]);
    }
}

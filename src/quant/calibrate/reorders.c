#include "quant/calibrate/reorders.h"

#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"

typedef struct {
    Arena arena;
    Table facts; /* of the prepared model's values, whose names the runtime mostly keeps */
    int64_t lanes;
} Sinker;

void node_become_reorder(Node *node, int64_t channels)
{
    node_set_operator(node, BLOCKED_DOMAIN, "ReorderOutput");
    node_set_int(node, "channels", channels);
}

static bool is_reorder(const Node *node, const char *op_type)
{
    return node && same_string(node->domain, BLOCKED_DOMAIN) &&
           same_string(node->op_type, op_type) && !node_int(node, "channels_last", 0);
}

Value *blocked_twin(const Value *value)
{
    return is_reorder(producer_of(value), "ReorderOutput") ? value->producer->inputs[0] : NULL;
}

/* 0 unless it is a map whose channels fill whole blocks. */
static int64_t whole_channels(const Sinker *sinker, const Value *value)
{
    const Fact *fact = value ? table_get(&sinker->facts, value->name) : NULL;
    int64_t channels;
    bool is_map =
        fact && fact->has_rank && fact->rank == MAP_RANK && expr_number(&channels, fact->dims[1]);
    return is_map && channels % sinker->lanes == 0 ? channels : 0;
}

/* A Split's second input holds its sizes. */
static size_t count_maps(const Node *node)
{
    return node_is(node, "Split") ? 1 : node->input_count;
}

static bool works_on_blocks(const Sinker *sinker, const Node *node)
{
    bool cuts_channels =
        (node_is(node, "Split") || node_is(node, "Concat")) && node_int(node, "axis", 0) == 1;
    if (!cuts_channels && !node_is(node, "Add"))
        return false;
    for (size_t i = 0; i < count_maps(node); i++)
        if (!blocked_twin(node->inputs[i]) || !whole_channels(sinker, node->inputs[i]))
            return false;
    for (size_t i = 0; i < node->output_count; i++)
        if (!whole_channels(sinker, node->outputs[i]))
            return false;
    return cuts_channels ||
           fact_same_shape(table_get(&sinker->facts, node->inputs[0]->name),
                           table_get(&sinker->facts, node->inputs[1]->name)) == ANSWER_YES;
}

static void sink_reorders(const Sinker *sinker, Node *node)
{
    if (is_reorder(node, "ReorderInput") && whole_channels(sinker, node->inputs[0]) &&
        blocked_twin(node->inputs[0])) {
        value_replace_uses(node->outputs[0], blocked_twin(node->inputs[0]));
    } else if (works_on_blocks(sinker, node)) {
        for (size_t i = 0; i < count_maps(node); i++)
            node_set_input(node, i, blocked_twin(node->inputs[i]));
        for (size_t i = 0; i < node->output_count; i++) {
            int64_t channels = whole_channels(sinker, node->outputs[i]);
            node_become_reorder(build_after(node, i, "Identity"), channels);
        }
    }
}

void remove_needless_reorders(Graph *graph, size_t lanes, const PreparedModel *prepared)
{
    Sinker sinker = {.lanes = (int64_t)lanes};
    for (size_t i = 0; i < prepared->flow.count; i++) {
        const Value *value = prepared->flow.items[i];
        table_put(&sinker.facts, &sinker.arena, value->name,
                  (void *)fact_of(prepared->facts, value));
    }
    FOR_EACH_NODE(node, graph)
        if (!graph->model->arena.failed)
            sink_reorders(&sinker, node);
    graph->model->arena.failed |= sinker.arena.failed;
    arena_free(&sinker.arena);
}

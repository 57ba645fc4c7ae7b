#include "passes/size_checks.h"

#include "infer/notes.h"
#include "ir/query.h"

/* Marks the nodes whose contents, and not just whose shapes, reach an output. */
static void mark_needed(bool *is_needed, Arena *arena, const Graph *graph)
{
    for (size_t i = 0; i < graph->outputs.count; i++)
        if (graph->outputs.items[i].value->producer)
            is_needed[graph->outputs.items[i].value->producer->id] = true;
    ValueList reads = {0};
    FOR_EACH_NODE_BACKWARD(node, graph) {
        if (!is_needed[node->id] || node_has_trait(node, OP_READS_SHAPE))
            continue;
        reads.count = 0;
        node_list_reads(&reads, arena, node);
        for (size_t i = 0; i < reads.count; i++)
            if (reads.items[i]->producer)
                is_needed[reads.items[i]->producer->id] = true;
    }
}

SizeChecks size_checks_find(Arena *arena, const Model *model, const Facts *facts)
{
    const Notes *notes = facts_notes(facts);
    if (notes->checks.count == 0)
        return (SizeChecks){0};
    bool *is_needed = ARENA_ARRAY(arena, bool, model->nodes.count);
    bool *is_held = ARENA_ARRAY(arena, bool, model->nodes.count);
    if (!is_needed || !is_held)
        return (SizeChecks){0};
    mark_needed(is_needed, arena, model->graph);
    for (size_t i = 0; i < notes->checks.count; i++) {
        const Node *check = notes->checks.items[i];
        is_held[check->id] = check->graph == model->graph && !is_needed[check->id];
    }
    /* The hold runs through the arithmetic on sizes, up to the first node that works on data. */
    FOR_EACH_NODE_DEEP(node, model->graph)
        for (size_t i = 0; i < node->input_count; i++) {
            const Value *input = node->inputs[i];
            const Node *source = input ? input->producer : NULL;
            if (source && is_held[source->id] &&
                (!is_needed[source->id] || fact_of(facts, input)->elements))
                is_held[node->id] = true;
        }
    return (SizeChecks){is_held, model->nodes.count};
}

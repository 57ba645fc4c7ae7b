#include "debug/origin.h"

#include "base/printable.h"
#include "debug/part.h"
#include "debug/trace.h"
#include "infer/notes.h"
#include "ir/query.h"

size_t node_depth(const Node *node)
{
    size_t depth = 0;
    for (; node->graph->owner; node = node->graph->owner)
        depth++;
    return depth;
}

NodeList origin_owners(Arena *arena, const Origin *origin)
{
    size_t depth = origin->node ? node_depth(origin->node) : 0;
    NodeList owners = {ARENA_ARRAY(arena, Node *, depth), 0, 0};
    if (!owners.items)
        return owners;
    owners.count = owners.capacity = depth;
    for (const Node *node = origin->node; depth > 0; node = node->graph->owner)
        owners.items[--depth] = node->graph->owner;
    return owners;
}

bool node_iterates(const Node *owner)
{
    return !node_is(owner, "If");
}

const char *origin_words(Arena *arena, const Origin *origin)
{
    if (origin->source)
        return arena_printf(arena, "the input '%s'", printable(arena, origin->source->name));
    if (!origin->node)
        return NULL;
    Text words = {0};
    text_append(&words, node_words(arena, origin->node));
    NodeList owners = origin_owners(arena, origin);
    for (size_t depth = owners.count; depth-- > 0;) {
        text_append(&words, ", in ");
        if (node_iterates(owners.items[depth]) && origin->is_traced)
            text_printf(&words, "iteration %zu of ", origin->iterations[depth]);
        text_append(&words, node_words(arena, owners.items[depth]));
    }
    return text_finish(&words, arena);
}

Status non_finite_origin(const char **where, Arena *arena, Runtime *runtime, const Model *model,
                         const TensorList *inputs, Error *error)
{
    *where = NULL;
    Model *prepared;
    TRY(model_clone_inlined(&prepared, model, error));
    if (!prepared)
        return STATUS_OK;
    Facts *facts = NULL;
    Origin origin;
    Status status = facts_infer(&facts, prepared, error);
    if (status == STATUS_OK)
        status = model_trace_here(&origin, arena, runtime, prepared, facts, inputs, error);
    if (status == STATUS_OK)
        *where = origin_words(arena, &origin);
    facts_free(facts);
    model_free(prepared);
    return status == STATUS_NO_MEMORY ? status : arena_status(arena, error);
}

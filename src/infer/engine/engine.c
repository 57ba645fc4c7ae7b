/* Visits the nodes in an order in which they can run, and applies each one's rule. */
#include "infer/engine/engine.h"

#include "base/memory.h"
#include "ir/order.h"

enum {
    MAX_NESTING = 2 * MAX_GRAPH_DEPTH,
    SPARE_VISITS = 500000,
    VISITS_PER_NODE = 4,
    EVALUATED_ELEMENTS = 1 << 18,
};

const NodeList *engine_order(Engine *engine, const Graph *graph)
{
    static const NodeList none;
    typedef struct {
        const Graph *graph;
        NodeList nodes;
    } Entry;

    Entry *entry = table_get_bytes(&engine->orders, &graph, sizeof graph);
    if (entry)
        return &entry->nodes;
    entry = ARENA_NEW(&engine->scratch, Entry);
    if (!entry)
        return &none;
    *entry = (Entry){graph, graph_order(&engine->scratch, graph).nodes};
    table_put_bytes(&engine->orders, &engine->scratch, &entry->graph, sizeof graph, entry);
    return &entry->nodes;
}

static void resolve_sizes(const Expr *const *sizes, size_t count)
{
    for (size_t i = 0; sizes && i < count; i++)
        ((const Expr **)sizes)[i] = expr_resolve(sizes[i]);
}

/* In place: an equal size serves every fact that shares the list. */
static void resolve_fact(const Fact *fact)
{
    size_t count;
    resolve_sizes(fact->dims, fact->rank);
    if (fact->elements && fact_static_count(&count, fact))
        resolve_sizes(fact->elements, count);
}

static bool reads_data(const Engine *engine, const Node *node, const Op *op)
{
    unsigned traits = op ? op->traits : 0;
    if (traits & OP_READS_SHAPE)
        return false;
    for (size_t i = 0; i < node->input_count; i++) {
        if (node->inputs[i] && engine->from_data[node->inputs[i]->id])
            return true;
    }
    return traits & OP_RANDOM;
}

static void finish_output(Inference *in, size_t output)
{
    const Fact *fact = infer_value(in, in->node->outputs[output]);
    if (in->engine->has_conflict) {
        bool is_tensor = fact->kind == TYPE_TENSOR;
        infer_output_fact(in, output,
                          is_tensor ? infer_tensor_fact(in, fact->element, NULL) : NULL);
        return;
    }
    for (size_t axis = 0; axis < fact->rank; axis++) {
        if (expr_least(fact->dims[axis]) >= 0)
            continue;
        infer_at_least(in, fact->dims[axis], 0);
        if (in->engine->has_conflict) {
            infer_output(in, output, fact->element, NULL);
            return;
        }
    }
}

static void run_node(Engine *engine, const Node *stored)
{
    Facts *facts = engine->facts;
    const Node *node = engine_bind_node(engine, stored);
    Inference in = {node, node_opset(stored), &facts->arena, engine};
    const Op *op = op_find(node);
    const Function *callee = op ? NULL : node_callee(stored);
    if (!engine->call)
        engine->blamed = stored;
    engine->has_conflict = false;

    for (size_t i = 0; i < node->input_count && expr_pool_has_rewrites(facts->pool); i++)
        resolve_fact(infer_input(&in, i));
    bool from_data = reads_data(engine, node, op);
    for (size_t i = 0; i < node->output_count; i++) {
        engine_set(engine, node->outputs[i], NULL);
        if (node->outputs[i])
            engine->from_data[node->outputs[i]->id] = from_data;
    }

    if (op && op->infer)
        op->infer(&in);
    else if (callee)
        infer_call(&in, callee);
    for (size_t i = 0; i < node->output_count; i++)
        finish_output(&in, i);
    if (op && !engine->has_conflict)
        infer_constants(&in, op);
}

static void run_nodes(Engine *engine, const Graph *graph)
{
    Inference in = {.arena = &engine->facts->arena, .engine = engine};
    FOR_EACH_INITIALIZER(value, graph) {
        if (!value->is_input)
            engine_set(engine, value, infer_stored_fact(&in, value->initializer));
    }
    const NodeList *nodes = engine_order(engine, graph);
    for (size_t i = 0; i < nodes->count && !in.arena->failed; i++)
        run_node(engine, nodes->items[i]);
}

bool engine_run_graph(Engine *engine, const Graph *graph)
{
    size_t visits = graph->node_count + 1;
    if (engine->depth == MAX_NESTING || engine->visits_left < visits)
        return false;
    engine->visits_left -= visits;
    const Node *blamed = engine->blamed;
    bool has_conflict = engine->has_conflict;
    engine->depth++;
    run_nodes(engine, graph);
    engine->depth--;
    engine->blamed = blamed;
    engine->has_conflict = has_conflict;
    return true;
}

void engine_forget(Engine *engine, const Graph *graph)
{
    for (size_t i = 0; i < graph->inputs.count; i++)
        engine_set(engine, graph->inputs.items[i].value, NULL);
    FOR_EACH_NODE(node, graph) {
        for (size_t i = 0; i < node->output_count; i++)
            engine_set(engine, node->outputs[i], NULL);
        for (size_t i = 0; i < node->subgraphs.count; i++)
            engine_forget(engine, node->subgraphs.items[i]);
    }
}

static void run_model(Engine *engine)
{
    Facts *facts = engine->facts;
    engine_set_model_inputs(engine);
    run_nodes(engine, facts->model->graph);
    if (facts->arena.failed)
        return;
    for (size_t id = 0; id < facts->count && expr_pool_has_rewrites(facts->pool); id++) {
        if (facts->by_id[id])
            resolve_fact(facts->by_id[id]);
    }
    note_conditions(facts);
    note_claims(engine);
    note_losses(engine);
}

Status facts_infer(Facts **result, const Model *model, Error *error)
{
    *result = NULL;
    Facts *facts = memory_new(1, sizeof *facts);
    if (!facts)
        return fail_memory(error);
    *facts = (Facts){.model = model, .edits = model->edits, .count = model->values.count};
    facts->pool = expr_pool_new(&facts->arena);
    facts->by_id = ARENA_ARRAY(&facts->arena, const Fact *, facts->count);
    Engine engine = {.facts = facts,
                     .visits_left = SPARE_VISITS + VISITS_PER_NODE * model->nodes.count,
                     .elements_left = EVALUATED_ELEMENTS};
    engine.from_data = ARENA_ARRAY(&engine.scratch, bool, facts->count);
    if (facts->pool && facts->by_id && engine.from_data)
        run_model(&engine);

    bool failed = facts->arena.failed || engine.scratch.failed;
    arena_free(&engine.scratch);
    if (failed) {
        facts_free(facts);
        return fail_memory(error);
    }
    *result = facts;
    return STATUS_OK;
}

Status facts_refresh(Facts **facts, const Model *model, Error *error)
{
    if (*facts && (*facts)->model == model && (*facts)->edits == model->edits)
        return STATUS_OK;
    facts_free(*facts);
    return facts_infer(facts, model, error);
}

void facts_free(Facts *facts)
{
    if (!facts)
        return;
    arena_free(&facts->arena);
    memory_free(facts);
}

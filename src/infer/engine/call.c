/* Model-local functions are inferred anew for each call. Their values keep no facts. */
#include "infer/engine/engine.h"

/* Stands for a function's input that the call omits. */
static const Fact omitted;

static bool is_omitted(const Engine *engine, const Value *value)
{
    return value && engine->facts->by_id[value->id] == &omitted;
}

static bool needs_binding(const Engine *engine, const Node *node)
{
    for (size_t i = 0; i < node->attributes.count; i++) {
        if (node->attributes.items[i].reference)
            return true;
    }
    for (size_t i = 0; i < node->input_count; i++) {
        if (is_omitted(engine, node->inputs[i]))
            return true;
    }
    return false;
}

static void bind_attribute(Engine *engine, AttributeList *bound, Attribute attribute)
{
    if (attribute.reference) {
        const Attribute *given = node_attribute(engine->call->node, attribute.reference);
        if (!given)
            given = attributes_find(&engine->call->function->defaults, attribute.reference);
        if (!given || given->kind == ATTRIBUTE_GRAPH)
            return;
        const char *name = attribute.name;
        attribute = *given;
        attribute.name = name;
    }
    VECTOR_PUSH(&engine->scratch, bound, attribute);
}

const Node *engine_bind_node(Engine *engine, const Node *node)
{
    if (!engine->call || !needs_binding(engine, node))
        return node;
    Node *bound = arena_copy(&engine->scratch, node, 1, sizeof *node);
    Value **inputs = ARENA_ARRAY(&engine->scratch, Value *, node->input_count);
    if (!bound || !inputs)
        return node;
    for (size_t i = 0; i < node->input_count; i++)
        inputs[i] = is_omitted(engine, node->inputs[i]) ? NULL : node->inputs[i];
    bound->inputs = inputs;
    bound->attributes = (AttributeList){0};
    for (size_t i = 0; i < node->attributes.count; i++)
        bind_attribute(engine, &bound->attributes, node->attributes.items[i]);
    return bound;
}

static bool is_running(const Call *call, const Function *function)
{
    while (call && call->function != function)
        call = call->outer;
    return call != NULL;
}

void infer_call(Inference *in, const Function *function)
{
    Engine *engine = in->engine;
    const Graph *body = function->body;
    if (is_running(engine->call, function) || engine->visits_left <= body->node_count)
        return;
    for (size_t i = 0; i < body->inputs.count; i++) {
        const Value *formal = body->inputs.items[i].value, *actual = node_input(in->node, i);
        engine_set(engine, formal, actual ? infer_value(in, actual) : &omitted);
        if (formal)
            engine->from_data[formal->id] = actual && engine->from_data[actual->id];
    }
    const Call call = {in->node, function, engine->call};
    engine->call = &call;
    engine_run_graph(engine, body);
    engine->call = call.outer;
    for (size_t i = 0; i < body->outputs.count; i++) {
        const Value *output = body->outputs.items[i].value;
        if (!is_omitted(engine, output))
            infer_output_fact(in, i, infer_value(in, output));
    }
    engine_forget(engine, body);
}

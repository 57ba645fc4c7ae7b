/* If, and the running of subgraphs that may not run. */
#include "infer/common/rules.h"
#include "infer/engine/engine.h"

static void run_subgraph(Inference *in, const Graph *graph, bool is_certain)
{
    Engine *engine = in->engine;
    engine->uncertain += !is_certain;
    if (!engine_run_graph(engine, graph))
        engine_forget(engine, graph);
    engine->uncertain -= !is_certain;
}

void infer_body(Inference *in, const Graph *body, const Fact *const *inputs, size_t count)
{
    if (!body)
        return;
    for (size_t i = 0; i < body->inputs.count; i++)
        engine_set(in->engine, body->inputs.items[i].value, i < count ? inputs[i] : NULL);
    run_subgraph(in, body, false);
}

const Fact *infer_graph_output(Inference *in, const Graph *graph, size_t index)
{
    return infer_value(in, index < graph->outputs.count ? graph->outputs.items[index].value : NULL);
}

/* A branch that is never taken gets facts too, but what would not fit there is no fault. */
static void run_branch(Inference *in, const Graph *branch, Answer is_taken)
{
    size_t *conflicts = &in->engine->facts->notes.conflicts.count, before = *conflicts;
    run_subgraph(in, branch, is_taken == ANSWER_YES);
    if (is_taken == ANSWER_NO)
        *conflicts = before;
}

static bool output_is_from_data(const Engine *engine, const Graph *graph, size_t index)
{
    const Value *value = index < graph->outputs.count ? graph->outputs.items[index].value : NULL;
    return value && engine->from_data[value->id];
}

void infer_if(Inference *in)
{
    const Graph *then = node_graph(in->node, "then_branch");
    const Graph *otherwise = node_graph(in->node, "else_branch");
    if (!then || !otherwise)
        return;
    const Expr *condition = infer_scalar(in, 0);
    Answer is_false = condition ? expr_is(condition, 0) : ANSWER_UNKNOWN;
    run_branch(in, then, answer_opposite(is_false));
    run_branch(in, otherwise, is_false);
    for (size_t i = 0; i < in->node->output_count; i++) {
        const Fact *a = infer_graph_output(in, then, i), *b = infer_graph_output(in, otherwise, i);
        if (is_false == ANSWER_UNKNOWN)
            infer_output_fact(in, i, infer_either(in, a, b));
        else
            infer_output_fact(in, i, is_false == ANSWER_YES ? b : a);
        if (in->node->outputs[i])
            in->engine->from_data[in->node->outputs[i]->id] |=
                output_is_from_data(in->engine, then, i) ||
                output_is_from_data(in->engine, otherwise, i);
    }
}

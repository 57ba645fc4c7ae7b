/* The other passes can leave such a pattern in a model that had none, so this one comes last. */
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"
#include "target/ort_optimizer.h"

enum { SCALE = 1, FILL = 2, ZERO_POINT = 2 };

static void cure(const Facts *facts, OptimizerCure cure, Node *reader, size_t index)
{
    Value *value = reader->inputs[index];
    Node *producer = ort_producer(facts, value);
    Arena *arena = &reader->graph->model->arena;
    Builder builder = builder_before(reader);
    if (cure == CURE_POOL) {
        Value *pooled = BUILD(&builder, "AveragePool", value);
        node_set_ints(producer_of(pooled), "kernel_shape", INTS(1, 1));
        node_set_input(reader, index, pooled);
    } else if (cure == CURE_FENCE && element_is_integer(fact_of(facts, value)->element)) {
        Value *joined = BUILD(&builder, "Concat", value); /* a Sum takes only floats */
        node_set_int(producer_of(joined), "axis", 0);
        node_set_input(reader, index, joined);
    } else if (cure == CURE_FENCE) {
        node_set_input(reader, index, BUILD(&builder, "Sum", value));
    } else if (cure == CURE_NEGATIVE_ZERO) {
        node_set_constant(producer, FILL, "fill",
                          tensor_scalar(arena, fact_of(facts, value)->element, -0.0));
    } else {
        const Fact *scale = fact_of(facts, producer->inputs[SCALE]);
        ElementType type = fact_of(facts, producer->inputs[0])->element;
        node_set_constant(producer, ZERO_POINT, "zero_point",
                          tensor_new(arena, type, MIN(scale->rank, 1), &(int64_t){1}));
    }
}

static Status run(PassContext *context, Error *error)
{
    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    FOR_EACH_NODE_DEEP(node, context->model->graph)
        for (size_t i = 0; i < node->input_count; i++) {
            const Use use = {.node = node, .index = i};
            const Value *value = node->inputs[i];
            const OptimizerFault *fault = ort_optimizer_fault(facts, value, &use);
            if (!fault)
                continue;
            pass_report(context, "kept ONNX Runtime from fusing %s with %s",
                        pass_node_name(context, ort_producer(facts, value)),
                        pass_node_name(context, node));
            cure(facts, fault_cure(fault, facts, value), node, i);
        }
    return STATUS_OK;
}

const Pass optimizer_faults_pass = {
    .name = "optimizer-faults",
    .summary = "keep ONNX Runtime's optimizer from the fusions that it gets wrong",
    .run = run,
};

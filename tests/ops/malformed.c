/*
 * Every operator with senseless inputs and attributes. Nothing may crash or hang, which is the
 * sanitizers' to find; and whatever is evaluated must have the shape that was inferred.
 */
#include "infer/evaluate.h"
#include "infer/signatures/table.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/check.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "passes/convert_opset.h"
#include "tests/ops/trial.h"

enum { MOST_OPERANDS = 24, LARGEST_RESULT = 4096 };

static const char *const domain_names[DOMAIN_COUNT] = {
    [DOMAIN_ONNX] = "",
    [DOMAIN_ML] = "ai.onnx.ml",
    [DOMAIN_PREVIEW] = "ai.onnx.preview",
    [DOMAIN_TRAINING] = "ai.onnx.preview.training",
    [DOMAIN_MICROSOFT] = "com.microsoft",
    [DOMAIN_TENSORRT] = "TRT",
    [DOMAIN_MMDEPLOY] = "mmdeploy",
};

static bool rarely(Trial *trial)
{
    return pick(trial, 0, 7) == 0;
}

static int64_t pick_number(Trial *trial)
{
    static const int64_t extremes[] = {INT64_MIN, INT64_MIN + 1, INT32_MIN,
                                       64,        INT32_MAX,     INT64_MAX};
    return rarely(trial) ? extremes[pick(trial, 0, COUNT_OF(extremes) - 1)] : pick(trial, -2, 3);
}

static Tensor *pick_tensor(Trial *trial, Arena *arena, ElementType element)
{
    if (rarely(trial))
        element = (ElementType)pick(trial, ELEMENT_FLOAT, ELEMENT_TYPE_COUNT - 1);
    size_t rank = flip(trial) ? 1 : (size_t)pick(trial, 0, 4);
    List shape = pick_list(trial, rank, rarely(trial) ? 0 : 1, rank == 1 ? 4 : 2);
    Tensor *tensor = tensor_new(arena, element, shape.count, shape.items);
    for (size_t i = 0; tensor_is_readable(tensor) && i < tensor->count; i++)
        tensor_set_int(tensor, i, pick_number(trial));
    return tensor;
}

static Value *pick_input(Trial *trial, const Builder *builder, const Parameter *parameter)
{
    Arena *arena = &builder->graph->model->arena;
    bool is_real = parameter && parameter->types.tensors >> ELEMENT_FLOAT & 1 && !rarely(trial);
    Tensor *tensor = pick_tensor(trial, arena, is_real ? ELEMENT_FLOAT : ELEMENT_INT64);
    Value *value = build_constant(builder, "operand", tensor);
    if (parameter && parameter->types.others && flip(trial))
        return BUILD(builder, flip(trial) ? "SequenceConstruct" : "Optional", value);
    if (!rarely(trial))
        return value;
    List shape = pick_list(trial, rarely(trial) ? MAX_RANK : tensor->rank, 0, 0);
    for (size_t axis = 0; axis < shape.count; axis++)
        shape.items[axis] = pick_number(trial);
    value_set_initializer(value, NULL);
    graph_add_input(builder->graph, value,
                    rarely(trial) ? NULL
                                  : type_tensor(arena, tensor->type, shape.count, shape.items));
    return value;
}

static void pick_attribute(Trial *trial, Node *node, const AttributeSpec *spec)
{
    List list = pick_list(trial, (size_t)pick(trial, 0, 4), 0, 0);
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = pick_number(trial);
    const char *words =
        "reflect edge wrap SAME_UPPER none i...i,.->... ...a,b...->b...a ,, i,j->ij ii->i";
    if (spec->kind == ATTRIBUTE_INTS)
        node_set_ints(node, spec->name, list.items, list.count);
    else if (spec->kind == ATTRIBUTE_STRING)
        node_set_string(node, spec->name, choose(trial, words));
    else if (spec->kind == ATTRIBUTE_FLOAT)
        node_set_float(node, spec->name, (float)pick_number(trial));
    else if (spec->kind == ATTRIBUTE_TENSOR)
        node_set_tensor(node, spec->name,
                        pick_tensor(trial, &node->graph->model->arena, ELEMENT_FLOAT));
    else
        node_set_int(node, spec->name, pick_number(trial));
}

static Node *pick_node(Trial *trial, Model *model, const char *domain, const Signature *signature)
{
    Builder builder = {.graph = model->graph};
    Value *inputs[MOST_OPERANDS];
    int64_t count = pick(trial, rarely(trial) ? 0 : signature->least_inputs,
                         signature->input_count + flip(trial));
    for (size_t i = 0; i < (size_t)count; i++) {
        bool is_omitted = rarely(trial) && flip(trial);
        inputs[i] = is_omitted ? NULL : pick_input(trial, &builder, signature_input(signature, i));
    }
    Node *node = build_node(&builder, signature->name, inputs, (size_t)count);
    node_set_operator(node, domain, signature->name);
    for (int64_t outputs = pick(trial, !rarely(trial), signature->output_count + rarely(trial));
         outputs > 0; outputs--)
        build_output(node);
    for (size_t i = 0; i < signature->attribute_count; i++)
        if (flip(trial))
            pick_attribute(trial, node, &signature->attributes[i]);
    return node;
}

static void check_evaluation(const Node *node, const Facts *facts, Arena *arena)
{
    const Tensor *inputs[MOST_OPERANDS], *outputs[MOST_OPERANDS];
    const Fact *shapes[MOST_OPERANDS];
    for (size_t i = 0; i < node->input_count; i++)
        inputs[i] = value_constant(node->inputs[i]);
    for (size_t i = 0; i < node->output_count; i++) {
        size_t count;
        shapes[i] = fact_of(facts, node->outputs[i]);
        if (!fact_static_count(&count, shapes[i]) || count > LARGEST_RESULT)
            return;
    }
    if (!node_evaluate(outputs, arena, node, inputs, shapes))
        return;
    for (size_t i = 0; i < node->output_count; i++) {
        int64_t dims[MAX_RANK];
        fact_static_shape(dims, shapes[i]);
        if (!tensor_same_shape(outputs[i], &(Tensor){.rank = shapes[i]->rank, .dims = dims}))
            ck_abort_msg("%s was evaluated to another shape", node->op_type);
    }
}

static void try_operator(Trial *trial, const char *domain, const Signature *signature)
{
    Model *model;
    assert_ok(model_new(&model, domain_newest_opset(""), &test_error));
    model_set_opset(model, domain, signature->since);
    Node *node = pick_node(trial, model, domain, signature);

    ChangeLog log = {0};
    PassContext context = {model, &log, .opset = domain_newest_opset("")};
    const Facts *facts;
    assert_ok(pass_facts(&facts, &context, &test_error));
    node_breaks_signature(NULL, node, facts);
    check_evaluation(node, facts, &context.scratch);
    if (pass_run(&context, &convert_opset_pass, &test_error) == STATUS_NO_MEMORY)
        ck_abort_msg("%s ran out of memory", signature->name);
    assert_ok(model_check(model, &test_error));
    pass_context_close(&context);
    change_log_free(&log);
    model_free(model);
}

START_TEST(is_survived)
{
    Trial trial = {0};
    const SignatureTable *table = &signature_tables[_i];
    for (size_t row = 0; row < table->count; row++)
        for (uint64_t left = trial_count(); left > 0; left--)
            try_operator(&trial, domain_names[_i], &table->rows[row]);
}
END_TEST

TEST_CASE(malformed)
{
    tcase_add_loop_test(tcase, is_survived, DOMAIN_ONNX, DOMAIN_COUNT);
}

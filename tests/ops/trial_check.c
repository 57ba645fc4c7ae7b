/* Running a trial, and holding everything against the run. */
#include <stdlib.h>

#include "infer/evaluate.h"
#include "infer/notes.h"
#include "infer/signature.h"
#include "infer/symbols.h"
#include "ir/check.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "passes/convert_opset.h"
#include "passes/inline_functions.h"
#include "runtime/runtime.h"
#include "tests/ops/trial.h"

enum { DEFAULT_TRIALS = 60, LATEST_OPSET = 21, LARGEST_INTEGER = 9 };

typedef struct {
    Trial trial;
    const char *source;
    Runtime *runtime;
    Model *model;
    TensorList inputs;
    const Tensor **truth; /* by value id; NULL for what is no tensor of numbers */
} Run;

#define require(run, condition, format, ...)                                                       \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg(format " in:\n%.2500s", __VA_ARGS__, (run)->source);                      \
    } while (0)

/* Integers are never 0, so that they can divide. */
static const Tensor *random_tensor(Trial *trial, const Type *type)
{
    int64_t dims[MAX_RANK];
    for (size_t axis = 0; axis < type->rank; axis++)
        dims[axis] = type->dims[axis].value;
    Tensor *tensor = tensor_new(&test_arena, type->element, type->rank, dims);
    bool is_signed = element_is_signed_integer(type->element);
    for (size_t i = 0; i < tensor->count; i++) {
        if (element_is_float(type->element))
            tensor_set_real(tensor, i, 2 * random_normal(&trial->random));
        else if (type->element == ELEMENT_BOOL)
            tensor_set_int(tensor, i, flip(trial));
        else
            tensor_set_int(tensor, i,
                           pick(trial, 1, LARGEST_INTEGER) * (is_signed && flip(trial) ? -1 : 1));
    }
    return tensor;
}

static void prepare(Run *run)
{
    Graph *graph = run->model->graph;
    run->model->ir_version = MAX(opset_ir_version(run->trial.opset), 4);
    run->truth = ARENA_ARRAY(&test_arena, const Tensor *, run->model->values.count);
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Port *port = &graph->inputs.items[i];
        NamedTensor input = {port->value->name, random_tensor(&run->trial, port->type)};
        VECTOR_PUSH(&test_arena, &run->inputs, input);
        run->truth[port->value->id] = input.tensor;
    }
    FOR_EACH_INITIALIZER(value, graph)
        run->truth[value->id] = value->initializer;
    FOR_EACH_NODE(node, graph)
        for (size_t i = 0; i < node->output_count; i++)
            graph_add_output(graph, node->outputs[i], NULL);
}

/* Keeps each output under the id of its value. */
static void execute(const Tensor **outputs, const Run *run, const Model *model)
{
    SessionOptions options = {.optimization = OPTIMIZE_NONE, .threads = 1};
    Session *session;
    Results results;
    require(run, session_open(&session, run->runtime, model, &options, &test_error) == STATUS_OK,
            "%s", test_error.message);
    require(run, session_run(&results, session, &run->inputs, &test_error) == STATUS_OK, "%s",
            test_error.message);
    for (size_t i = 0; i < results.outputs.count; i++) {
        const Tensor *tensor = results.outputs.items[i].tensor;
        size_t id = model->graph->outputs.items[i].value->id;
        outputs[id] = tensor ? tensor_copy(&test_arena, tensor) : NULL;
    }
    results_free(&results);
    session_free(session);
}

static bool is_close(const Tensor *a, const Tensor *b)
{
    if (!a || !b || a->type != b->type || !tensor_same_shape(a, b))
        return false;
    double tolerance = !element_is_float(a->type) ? 0 : a->type == ELEMENT_FLOAT16 ? 2e-3 : 2e-5;
    for (size_t i = 0; i < a->count; i++) {
        double x = tensor_real(a, i), y = tensor_real(b, i);
        if (x != y && !(isnan(x) && isnan(y)) && !(fabs(x - y) <= tolerance * (1 + fabs(x))))
            return false;
    }
    return true;
}

static bool size_agrees(const Expr *size, int64_t real, const Bindings *bindings, bool is_open)
{
    int64_t value;
    if (expr_evaluate(&value, size, bindings))
        return value == real;
    return is_open && expr_least(size) <= real && real <= expr_greatest(size);
}

static bool fact_agrees(const Fact *fact, const Tensor *real, const Bindings *bindings,
                        bool is_open)
{
    /* A runtime gives out what an optional holds. */
    if (fact->kind == TYPE_OPTIONAL)
        fact = fact->item;
    if (fact->element != real->type || (fact->constant && !is_close(fact->constant, real)))
        return false;
    if (!fact->has_rank || fact->rank != real->rank)
        return !fact->has_rank && is_open;
    for (size_t axis = 0; axis < real->rank; axis++)
        if (!size_agrees(fact->dims[axis], real->dims[axis], bindings, is_open))
            return false;
    return true;
}

static Bindings bind_inputs(const Run *run, const Facts *facts, const Graph *graph)
{
    Bindings bindings = {0};
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Fact *fact = fact_of(facts, graph->inputs.items[i].value);
        const Tensor *input = run->inputs.items[i].tensor;
        for (size_t axis = 0; axis < fact->rank; axis++)
            if (expr_is_symbol(fact->dims[axis]))
                VECTOR_PUSH(&test_arena, &bindings.list,
                            (Binding){fact->dims[axis], input->dims[axis]});
    }
    return bindings;
}

static void check_shapes(const Run *run, const Model *model, const Facts *facts, bool is_open)
{
    const Notes *notes = facts_notes(facts);
    require(run, notes->conflicts.count == 0, "a conflict: %s", notes->conflicts.items[0].message);
    Bindings bindings = bind_inputs(run, facts, model->graph);
    for (size_t i = 0; i < model->graph->outputs.count; i++) {
        const Value *value = model->graph->outputs.items[i].value;
        const Tensor *real = run->truth[value->id];
        if (!real || fact_agrees(fact_of(facts, value), real, &bindings, is_open))
            continue;
        Text text = {0};
        text_append_fact(&text, fact_of(facts, value));
        text_printf(&text, " but is %s", element_name(real->type));
        text_append_dims(&text, real->rank, real->dims);
        require(run, false, "%s was inferred as %s", value->name, text_string(&text));
    }
}

static void check_signatures(const Run *run, const Model *model, const Facts *facts)
{
    FOR_EACH_NODE_DEEP(node, model->graph) {
        Text why = {0};
        require(run, !node_breaks_signature(&why, node, facts), "%s %s", node->op_type,
                text_string(&why));
    }
}

static void check_values(const Run *run, const Node *node, const Facts *facts)
{
    const Tensor *inputs[LONGEST_LIST] = {0}, *outputs[LONGEST_LIST];
    const Fact *shapes[LONGEST_LIST];
    for (size_t i = 0; i < node->input_count; i++)
        inputs[i] = node->inputs[i] ? run->truth[node->inputs[i]->id] : NULL;
    for (size_t i = 0; i < node->output_count; i++)
        shapes[i] = fact_of(facts, node->outputs[i]);
    bool is_computed = node_evaluate(outputs, &test_arena, node, inputs, shapes);
    bool may_round = shapes[0]->element == ELEMENT_FLOAT16 && !node_has_trait(node, OP_CASTS);
    require(run, is_computed || may_round || !run->trial.is_evaluated, "%s was not evaluated",
            node->op_type);
    for (size_t i = 0; is_computed && i < node->output_count; i++)
        require(run, is_close(outputs[i], run->truth[node->outputs[i]->id]),
                "%s was evaluated wrongly", node->outputs[i]->name);
}

static void check_static(const Run *run)
{
    Facts *facts;
    assert_ok(facts_infer(&facts, run->model, &test_error));
    check_signatures(run, run->model, facts);
    check_shapes(run, run->model, facts, run->trial.is_open);
    FOR_EACH_NODE(node, run->model->graph)
        check_values(run, node, facts);
    facts_free(facts);
}

/* Most sizes get a name: half of those share it with equal sizes, and half have their own. */
static Model *with_symbols(Run *run)
{
    Model *model;
    assert_ok(model_clone(&model, run->model, &test_error));
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        Port *port = &model->graph->inputs.items[i];
        Type *type = type_copy(&model->arena, port->type);
        for (size_t axis = 0; axis < type->rank; axis++) {
            int64_t size = type->dims[axis].value, choice = pick(&run->trial, 0, 2);
            const char *shared = arena_printf(&model->arena, "n%" PRId64, size);
            const char *own = arena_printf(&model->arena, "%s_%zu", shared, i * MAX_RANK + axis);
            if (size > 0 && choice > 0)
                type->dims[axis] = (Dimension){.name = choice == 1 ? shared : own};
        }
        port_set_type(port, type);
    }
    return model;
}

static void check_conversion(Run *run, Model *model)
{
    ChangeLog log = {0};
    PassContext context = {model, &log, .opset = pick(&run->trial, run->trial.opset, LATEST_OPSET)};
    run->source = arena_printf(&test_arena, "%s(at opset %" PRId64 ")", run->source, context.opset);
    const Facts *facts;
    require(run, pass_run(&context, &convert_opset_pass, &test_error) == STATUS_OK, "%s",
            test_error.message);
    if (flip(&run->trial))
        assert_ok(pass_run(&context, &inline_functions_pass, &test_error));
    assert_ok(model_check(model, &test_error));
    assert_ok(pass_facts(&facts, &context, &test_error));
    check_signatures(run, model, facts);
    pass_context_close(&context);
    change_log_free(&log);

    const Tensor **outputs = ARENA_ARRAY(&test_arena, const Tensor *, model->values.count);
    execute(outputs, run, model);
    for (size_t i = 0; i < model->graph->outputs.count; i++) {
        const Value *value = model->graph->outputs.items[i].value;
        const Tensor *before = run->truth[value->id];
        if (before && !node_has_trait(value->producer, OP_RANDOM))
            require(run, is_close(before, outputs[value->id]), "%s changed", value->name);
    }
}

static void check_symbolic(Run *run)
{
    Model *model = with_symbols(run);
    Facts *facts;
    assert_ok(facts_infer(&facts, model, &test_error));
    check_shapes(run, model, facts, true);
    facts_free(facts);
    check_conversion(run, model);
    model_free(model);
}

static void run_trial(Runtime *runtime, const Family *family, uint64_t seed)
{
    Run run = {.trial.random = {seed}, .runtime = runtime};
    Trial *trial = &run.trial;
    trial->opset = (int)pick(trial, family->since, LATEST_OPSET);
    text_printf(&trial->source, "opset %d; opset com.microsoft 1; opset ai.onnx.ml 3\n",
                trial->opset);
    family->write(trial);
    run.source = text_finish(&trial->source, &test_arena);
    require(&run, sketch_parse(&run.model, run.source, &test_error) == STATUS_OK, "%s",
            test_error.message);
    prepare(&run);
    execute(run.truth, &run, run.model);
    check_static(&run);
    check_symbolic(&run);
    model_free(run.model);
}

uint64_t trial_count(void)
{
    const char *wanted = getenv("TRIALS");
    return wanted ? strtoull(wanted, NULL, 10) : DEFAULT_TRIALS;
}

void run_trials(const Family *family)
{
    Runtime *runtime;
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    for (uint64_t seed = 0; seed < trial_count(); seed++)
        run_trial(runtime, family, seed);
    runtime_free(runtime);
}

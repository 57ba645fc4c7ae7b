/*
 * An If can only hold nodes that no path leaves and re-enters, so the graph is cut into stages:
 * open nodes, then one shield. Stages count from the end and each node goes as late as it can,
 * which puts a whole decode into the shield of stage 0.
 */
#include "passes/handover/shield.h"

#include "analysis/flow/float_plan.h"
#include "analysis/flow/shield_mark.h"
#include "analysis/values/emptiness.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/names.h"

/* Before it, both branches of an If had to give the same shapes. */
enum { LEAST_OPSET = 11 };
enum { OPSET_OF_OPTIONAL_SCALES = 13 };
enum { LONGEST_STAND_IN = 8 };

/* The stages of the nodes that read a value. */
typedef struct {
    bool has_open, has_hidden;
    size_t open, hidden; /* the highest of each kind */
    size_t lowest_hidden;
} Readers;

typedef struct {
    NodeList open, hidden; /* last node first */
    const Node *reason;    /* the last of its nodes that must stay float */
} Stage;

typedef struct {
    PassContext *context;
    const Facts *facts;
    const FloatPlan *plan;
    Readers *readers; /* by value id */
    Value **inner;    /* by value id: what stands for it inside its shield */
    VECTOR(Stage) stages;
} Shielding;

static size_t latest_stage(const Shielding *shielding, const Node *node, bool is_hidden)
{
    size_t stage = 0;
    for (size_t i = 0; i < node->output_count; i++) {
        if (!node->outputs[i])
            continue;
        const Readers *readers = &shielding->readers[node->outputs[i]->id];
        if (readers->has_hidden)
            stage = MAX(stage, readers->hidden);
        if (readers->has_open)
            stage = MAX(stage, readers->open + is_hidden);
    }
    return stage;
}

static bool leaves_stage(const Shielding *shielding, const Value *value, size_t stage)
{
    if (!value)
        return false;
    const Readers *readers = &shielding->readers[value->id];
    return value_is_output(value) || readers->has_open ||
           (readers->has_hidden && readers->lowest_hidden != stage);
}

/* The else branch needs a constant of the type of everything that leaves. */
static bool results_can_leave(const Shielding *shielding, const Node *node)
{
    size_t stage = latest_stage(shielding, node, true);
    for (size_t i = 0; i < node->output_count; i++) {
        const Fact *fact = fact_of(shielding->facts, node->outputs[i]);
        if (leaves_stage(shielding, node->outputs[i], stage) &&
            (fact->kind != TYPE_TENSOR || !element_is_numeric(fact->element)))
            return false;
    }
    return true;
}

static bool has_open_reader(const Shielding *shielding, const Node *node)
{
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && shielding->readers[node->outputs[i]->id].has_open)
            return true;
    return false;
}

/* Constants stay outside: ONNX Runtime 1.26 cannot inline a branch that stores a large one. */
static bool should_hide(const Shielding *shielding, const Node *node)
{
    if (node->subgraphs.count > 0 || node_is(node, "Constant") ||
        float_plan_allows(shielding->plan, node))
        return false;
    bool is_wanted = float_plan_protects(shielding->plan, node);
    if (!is_wanted && has_open_reader(shielding, node))
        return false;
    if (results_can_leave(shielding, node))
        return true;
    if (is_wanted && op_find(node))
        pass_warn(shielding->context, "%s is not shielded: the type of its result is not known",
                  pass_node_name(shielding->context, node));
    return false;
}

static void note_reader(Readers *readers, size_t stage, bool is_hidden)
{
    if (is_hidden) {
        readers->lowest_hidden = readers->has_hidden ? MIN(readers->lowest_hidden, stage) : stage;
        readers->hidden = MAX(readers->hidden, stage);
        readers->has_hidden = true;
    } else {
        readers->open = MAX(readers->open, stage);
        readers->has_open = true;
    }
}

static void assign_stages(Shielding *shielding)
{
    Arena *scratch = &shielding->context->scratch;
    ValueList reads = {0};
    FOR_EACH_NODE_BACKWARD(node, shielding->context->model->graph) {
        bool is_hidden = should_hide(shielding, node);
        size_t index = latest_stage(shielding, node, is_hidden);
        if (index == shielding->stages.count)
            VECTOR_PUSH(scratch, &shielding->stages, (Stage){0});
        if (scratch->failed)
            return;
        Stage *stage = &shielding->stages.items[index];
        VECTOR_PUSH(scratch, is_hidden ? &stage->hidden : &stage->open, node);
        if (is_hidden && !stage->reason && float_plan_protects(shielding->plan, node))
            stage->reason = node;
        reads.count = 0;
        node_list_reads(&reads, scratch, node);
        for (size_t i = 0; i < reads.count; i++)
            note_reader(&shielding->readers[reads.items[i]->id], index, is_hidden);
    }
}

/* What the else branch gives. ONNX's checker refuses a Resize whose sizes have no known length. */
static const Tensor *stand_in(Arena *arena, const Fact *fact, ElementType type)
{
    int64_t dims[MAX_RANK];
    size_t count;
    if (fact_static_shape(dims, fact) && fact_static_count(&count, fact) &&
        count <= LONGEST_STAND_IN)
        return tensor_new(arena, type, fact->rank, dims);
    return tensor_scalar(arena, type, 0);
}

/*
 * ONNX Runtime's configurations for QNN and for QDQ round the float results of every operator but
 * Cast, those of an If too. So floats leave the shield as float64, and a Cast gives them back.
 */
static ElementType carrier_of(ElementType element)
{
    return element == ELEMENT_FLOAT || element == ELEMENT_FLOAT16 ? ELEMENT_DOUBLE : element;
}

/* The value keeps its name and its readers outside, and now comes from the shield. */
static void export_result(Shielding *shielding, Node *shield, Node *node, size_t index)
{
    Model *model = shielding->context->model;
    Graph *then_branch = node_graph(shield, "then_branch");
    Graph *else_branch = node_graph(shield, "else_branch");
    Value *outer = node->outputs[index];
    const Fact *fact = fact_of(shielding->facts, outer);
    ElementType carrier = carrier_of(fact->element);
    const Type *type = type_unranked(&model->arena, carrier);

    Value *inner = value_new(then_branch, fresh_value_name(model, "%s_shielded", outer->name));
    node_set_output(node, index, inner);
    node_set_output(shield, shield->output_count, outer);
    shielding->inner[outer->id] = inner;
    if (carrier != fact->element && !model->arena.failed) {
        inner = build_cast(&(Builder){.graph = then_branch, .stem = outer->name}, inner, carrier);
        build_cast_after(shield, shield->output_count - 1, fact->element);
    }
    graph_add_output(then_branch, inner, type);

    Builder builder = {.graph = else_branch, .stem = shield->name};
    Node *unused = build_node(&builder, "Constant", NULL, 0);
    node_set_tensor(unused, "value", stand_in(&model->arena, fact, carrier));
    graph_add_output(else_branch, build_output(unused), type);
}

/* From a branch, ONNX's inference cannot see that outer scales are empty, and refuses them. */
static void omit_placeholders(Node *node)
{
    if (!node_is(node, "Resize") || node_opset(node) < OPSET_OF_OPTIONAL_SCALES)
        return;
    for (size_t i = 0; i < node->input_count; i++) {
        Value *input = node->inputs[i];
        const Tensor *stored = value_constant(input);
        if (!stored || stored->count > 0 || !input_accepts_placeholder(node, i))
            continue;
        node_set_input(node, i, NULL);
        if (!value_is_read(input))
            value_remove(input);
    }
}

/* What stands for the value inside this shield, or NULL. */
static Value *inner_twin(const Shielding *shielding, const Node *shield, const Value *value)
{
    Value *inner = shielding->inner[value->id];
    return inner && inner->graph->owner == shield ? inner : NULL;
}

static void move_inside(Shielding *shielding, Node *shield, Node *node, size_t stage)
{
    node_move(node, node_graph(shield, "then_branch"), NULL);
    omit_placeholders(node);
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] && inner_twin(shielding, shield, node->inputs[i]))
            node_set_input(node, i, inner_twin(shielding, shield, node->inputs[i]));
    for (size_t i = 0; i < node->output_count; i++)
        if (leaves_stage(shielding, node->outputs[i], stage))
            export_result(shielding, shield, node, i);
}

static bool has_results(const Shielding *shielding, size_t stage)
{
    const NodeList *nodes = &shielding->stages.items[stage].hidden;
    for (size_t i = 0; i < nodes->count; i++)
        for (size_t j = 0; j < nodes->items[i]->output_count; j++)
            if (leaves_stage(shielding, nodes->items[i]->outputs[j], stage))
                return true;
    return false;
}

static void append_nodes(Graph *graph, const NodeList *reversed)
{
    for (size_t i = reversed->count; i-- > 0;)
        node_move(reversed->items[i], graph, NULL);
}

static void append_shield(Shielding *shielding, size_t index)
{
    PassContext *context = shielding->context;
    Model *model = context->model;
    const Stage *stage = &shielding->stages.items[index];
    Builder builder = {.graph = model->graph, .stem = "shield"};
    Value *always = build_scalar(&builder, "condition", ELEMENT_BOOL, 1);
    Node *shield = build_node(&builder, "If", VALUES(always));
    node_set_graph(shield, "then_branch", graph_new(model, SHIELD_MARK));
    node_set_graph(shield, "else_branch", graph_new(model, "never_taken"));
    if (model->arena.failed)
        return;
    pass_report(context, "moved %zu node%s into %s, ending with %s, which %s", stage->hidden.count,
                plural(stage->hidden.count), pass_node_name(context, shield),
                pass_node_name(context, stage->reason),
                float_reason_text(float_plan_verdict(shielding->plan, stage->reason).reason));
    for (size_t i = stage->hidden.count; i-- > 0 && !model->arena.failed;)
        move_inside(shielding, shield, stage->hidden.items[i], index);
}

static bool needs_shield(const Shielding *shielding, size_t stage)
{
    return shielding->stages.items[stage].reason && has_results(shielding, stage);
}

static void rebuild(Shielding *shielding)
{
    PassContext *context = shielding->context;
    bool is_needed = false;
    for (size_t i = 0; i < shielding->stages.count; i++)
        is_needed |= needs_shield(shielding, i);
    if (!is_needed)
        return;
    if (model_opset(context->model, "") < LEAST_OPSET) {
        pass_warn(context, "nothing is shielded: that needs opset %d or later", LEAST_OPSET);
        return;
    }
    for (size_t i = shielding->stages.count; i-- > 0;) {
        append_nodes(context->model->graph, &shielding->stages.items[i].open);
        if (needs_shield(shielding, i))
            append_shield(shielding, i);
        else
            append_nodes(context->model->graph, &shielding->stages.items[i].hidden);
    }
}

static Status shield(PassContext *context, Error *error)
{
    Model *model = context->model;
    FOR_EACH_NODE(node, model->graph)
        if (node_is_shield(node))
            return STATUS_OK;
    Shielding shielding = {.context = context};
    TRY(pass_facts(&shielding.facts, context, error));
    shielding.plan = float_plan_new(&context->scratch, model, shielding.facts);
    shielding.readers = ARENA_ARRAY(&context->scratch, Readers, model->values.count);
    shielding.inner = ARENA_ARRAY(&context->scratch, Value *, model->values.count);
    if (!shielding.plan || !shielding.readers || !shielding.inner)
        return fail_memory(error);
    assign_stages(&shielding);
    TRY(arena_status(&context->scratch, error));
    rebuild(&shielding);
    return STATUS_OK;
}

const Pass shield_pass = {
    .name = "shield",
    .summary = "hide what must stay float from other quantizers, inside an If",
    .run = shield,
};

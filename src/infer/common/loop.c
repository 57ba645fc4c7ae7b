/* Loop and Scan. The body is inferred again until the facts about its state cover every turn. */
#include "infer/common/rules.h"
#include "infer/engine/engine.h"

enum { MOST_ROUNDS = 6, OPSET_SCAN_WITHOUT_BATCH = 9 };

typedef struct {
    const Graph *body;
    const Fact **inputs; /* one for each of the body's */
    size_t first_state;  /* among them; the body's outputs begin with the state */
    size_t state_count;
    const Expr *last_turn; /* of a Loop, whose input 0 counts the turns; NULL if not known */
    size_t mark;           /* sizes made after it belong to one turn */
} Cycle;

static bool cycle_start(Cycle *cycle, Inference *in, size_t first_state, size_t state_count)
{
    const Graph *body = node_graph(in->node, "body");
    if (!body || body->inputs.count < first_state + state_count ||
        body->outputs.count < state_count)
        return false;
    *cycle = (Cycle){.body = body,
                     .inputs = ARENA_ARRAY(in->arena, const Fact *, body->inputs.count),
                     .first_state = first_state,
                     .state_count = state_count};
    return cycle->inputs != NULL;
}

static const Fact *with_element(Inference *in, Fact fact, const Expr *element)
{
    if (element && fact.has_rank)
        fact.elements = arena_copy(in->arena, &element, 1, sizeof element);
    return infer_fact(in, fact);
}

static void run_turn(Inference *in, const Cycle *cycle)
{
    size_t count = cycle->body->inputs.count;
    const Fact **members = ARENA_ARRAY(&in->engine->scratch, const Fact *, count);
    for (size_t i = 0; members && i < count; i++)
        members[i] = infer_member(in, cycle->inputs[i]);
    if (members && cycle->first_state > 0) {
        const Expr *turn =
            symbol_fresh(in->engine->facts->pool, SYMBOL_UNKNOWN, 0, cycle->last_turn);
        members[0] = with_element(in, *members[0], turn);
    }
    infer_body(in, cycle->body, members, members ? count : 0);
}

static void cycle_run(Inference *in, Cycle *cycle)
{
    size_t *conflicts = &in->engine->facts->notes.conflicts.count, before = *conflicts;
    const Fact **state = cycle->inputs + cycle->first_state;
    cycle->mark = expr_pool_mark(in->engine->facts->pool);
    bool changed = true;
    for (size_t round = 1; changed; round++) {
        *conflicts = before;
        run_turn(in, cycle);
        changed = false;
        for (size_t i = 0; i < cycle->state_count && round <= MOST_ROUNDS; i++) {
            const Fact *wider = infer_common(in, state[i], infer_graph_output(in, cycle->body, i));
            changed |= wider != state[i];
            state[i] = wider;
        }
        for (size_t i = 0; i < cycle->state_count && changed && round == MOST_ROUNDS; i++)
            state[i] = &unknown_fact;
    }
}

/* The shape of one turn's output, with nothing in it that belongs to that turn alone. */
static Shape turn_shape(const Cycle *cycle, const Fact *fact)
{
    Shape shape = shape_of_fact(fact);
    for (size_t axis = 0; axis < shape.rank; axis++) {
        const Expr *size = shape.dims[axis];
        if (!expr_is_determined(size) && !expr_predates(size, cycle->mark))
            shape.dims[axis] = symbol_derived(size, size, 0);
    }
    return shape;
}

enum { LOOP_LIMIT, LOOP_CONDITION, LOOP_CARRIED };

/* ONNX Runtime gives the counter and the condition the rank that the body declares. */
static Fact control_input(Inference *in, const Port *port, ElementType element)
{
    bool is_list = port->type && port->type->has_shape && port->type->rank == 1;
    Shape shape = is_list ? SHAPE(infer_number(in, 1)) : shape_scalar();
    return *infer_tensor_fact(in, element, &shape);
}

static bool is_true(const Fact *condition)
{
    size_t count;
    return condition->elements && fact_static_count(&count, condition) && count == 1 &&
           expr_is(condition->elements[0], 0) == ANSWER_NO;
}

void infer_loop(Inference *in)
{
    Cycle cycle;
    size_t carried = MAX(in->node->input_count, LOOP_CARRIED) - LOOP_CARRIED;
    if (!cycle_start(&cycle, in, LOOP_CONDITION, carried + 1))
        return;
    const Port *ports = cycle.body->inputs.items;
    const Expr *limit = infer_scalar(in, LOOP_LIMIT);
    const Expr *starts = infer_has_input(in, LOOP_CONDITION) ? infer_scalar(in, LOOP_CONDITION)
                                                             : infer_number(in, 1);
    limit = limit ? expr_no_less(limit, 0) : NULL;
    cycle.last_turn = limit ? expr_plus(limit, -1) : NULL;
    cycle.inputs[LOOP_LIMIT] = infer_fact(in, control_input(in, &ports[LOOP_LIMIT], ELEMENT_INT64));
    cycle.inputs[LOOP_CONDITION] =
        with_element(in, control_input(in, &ports[LOOP_CONDITION], ELEMENT_BOOL), starts);
    for (size_t i = LOOP_CARRIED; i < in->node->input_count; i++)
        cycle.inputs[i] = infer_input(in, i);
    cycle_run(in, &cycle);

    for (size_t i = 0; i < carried; i++)
        infer_output_fact(in, i, infer_member(in, cycle.inputs[LOOP_CARRIED + i]));
    bool runs_out = limit && is_true(cycle.inputs[LOOP_CONDITION]);
    const Expr *turns = runs_out ? limit : infer_data_size(in, 0, limit);
    for (size_t i = carried; i < in->node->output_count; i++) {
        const Fact *output = infer_graph_output(in, cycle.body, i + 1);
        Shape shape = turn_shape(&cycle, output);
        shape_insert(&shape, 0, turns);
        infer_output(in, i, output->element, &shape);
    }
}

/* The listed axis, or the first, of a shape of that rank. */
static bool scan_axis(size_t *axis, Inference *in, const char *attribute, size_t index, size_t rank)
{
    Ints axes = node_ints(in->node, attribute);
    return infer_axis(axis, in, index < axes.count ? axes.items[index] : 0, rank);
}

/* Takes an axis out of the shape, and demands that it equal those taken before. */
static void take_axis(const Expr **taken, Inference *in, Shape *shape, size_t axis)
{
    if (axis < shape->rank)
        *taken = *taken ? infer_same(in, *taken, shape->dims[axis]) : shape->dims[axis];
    shape_remove(shape, axis);
}

void infer_scan(Inference *in)
{
    /* The first version had a batch axis on everything, and the sequences' lengths as input 0. */
    bool has_batch = in->opset < OPSET_SCAN_WITHOUT_BATCH;
    size_t count = in->node->input_count - MIN(in->node->input_count, (size_t)has_batch);
    int64_t scanned = node_int(in->node, "num_scan_inputs", 0);
    Cycle cycle;
    if (scanned < 1 || scanned > (int64_t)count ||
        !cycle_start(&cycle, in, 0, count - (size_t)scanned) || cycle.body->inputs.count != count)
        return;
    const Expr *batch = NULL, *length = NULL;
    for (size_t i = 0; i < count; i++) {
        Shape shape = infer_shape(in, i + has_batch);
        size_t axis;
        if (has_batch)
            take_axis(&batch, in, &shape, 0);
        if (i >= cycle.state_count && shape.has_rank &&
            scan_axis(&axis, in, "scan_input_axes", i - cycle.state_count, shape.rank))
            take_axis(&length, in, &shape, axis);
        cycle.inputs[i] = infer_tensor_fact(in, infer_element(in, i + has_batch), &shape);
    }
    cycle_run(in, &cycle);

    batch = batch ? batch : infer_unknown(in);
    length = length ? length : infer_unknown(in);
    for (size_t i = 0; i < in->node->output_count; i++) {
        bool is_state = i < cycle.state_count;
        const Fact *output =
            is_state ? infer_member(in, cycle.inputs[i]) : infer_graph_output(in, cycle.body, i);
        Shape shape = turn_shape(&cycle, output);
        size_t axis;
        if (!is_state && shape.has_rank &&
            scan_axis(&axis, in, "scan_output_axes", i - cycle.state_count, shape.rank + 1))
            shape_insert(&shape, axis, length);
        if (has_batch)
            shape_insert(&shape, 0, batch);
        infer_output(in, i, output->element, &shape);
    }
}

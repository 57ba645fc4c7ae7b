/* What nodes demand of sizes: a conflict if it cannot hold, and knowledge if the node must run. */
#include <inttypes.h>

#include "base/printable.h"
#include "infer/engine/engine.h"

/* Each is tried against many sizes when the conditions are put into words. */
enum { MAX_DEMANDS = 256 };

static Place whole_input(const Node *node, size_t input)
{
    return (Place){node_input(node, input), WHOLE_SHAPE};
}

/* The values of a function keep no facts, so what happens in one is laid at the call. */
static void set_places(Place *places, const Inference *in, Place a, Place b)
{
    const Node *blamed = in->engine->blamed;
    bool is_exact = !in->engine->call && (a.value || b.value);
    places[0] = is_exact ? a : whole_input(blamed, 0);
    places[1] = is_exact ? b : whole_input(blamed, 1);
}

static void add_conflict(Inference *in, Place a, Place b, const char *message)
{
    Engine *engine = in->engine;
    if (engine->has_conflict)
        return;
    engine->has_conflict = true;
    /* A version that we do not know may well allow it. */
    if (node_opset_is_newer(in->node))
        return;
    if (engine->call)
        message = arena_printf(in->arena, "calls '%s', where %s '%s' %s",
                               printable(in->arena, engine->call->function->name),
                               printable(in->arena, in->node->op_type),
                               printable(in->arena, node_label(in->node)), message);
    Conflict conflict = {engine->blamed, message, .in_branch = engine->uncertain > 0};
    set_places(conflict.places, in, a, b);
    VECTOR_PUSH(in->arena, &engine->facts->notes.conflicts, conflict);
}

void infer_conflict(Inference *in, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(in->arena, format, arguments);
    va_end(arguments);
    add_conflict(in, (Place){0}, (Place){0}, message);
}

static Place place_at(Inference *in, size_t input, int64_t axis)
{
    int64_t rank = (int64_t)infer_input(in, input)->rank;
    if (axis < -rank || axis >= rank)
        return whole_input(in->node, input);
    return (Place){node_input(in->node, input), (size_t)(axis < 0 ? axis + rank : axis)};
}

/* The first input that has the size: at `axis` if that is negative, else at its last such axis. */
static Place find_place(Inference *in, const Expr *size, int64_t axis)
{
    for (size_t input = 0; input < in->node->input_count; input++) {
        const Fact *fact = infer_input(in, input);
        for (size_t at = fact->rank; at-- > 0;) {
            if (fact->dims[at] == size && (axis >= 0 || (int64_t)at - (int64_t)fact->rank == axis))
                return (Place){in->node->inputs[input], at};
        }
    }
    return (Place){NULL, WHOLE_SHAPE};
}

static void add_demand(Inference *in, Demand demand)
{
    Engine *engine = in->engine;
    if (engine->uncertain > 0 || engine->facts->demands.count == MAX_DEMANDS ||
        !expr_is_determined(demand.sizes[0]) || !expr_is_determined(demand.sizes[1]))
        return;
    const uintptr_t key[] = {demand.kind, (uintptr_t)demand.sizes[0], (uintptr_t)demand.sizes[1]};
    if (table_get_bytes(&engine->demanded, key, sizeof key))
        return;
    const void *stored = arena_copy(&engine->scratch, key, 1, sizeof key);
    if (stored)
        table_put_bytes(&engine->demanded, &engine->scratch, stored, sizeof key, stored);
    demand.node = engine->blamed;
    set_places(demand.places, in, demand.places[0], demand.places[1]);
    VECTOR_PUSH(in->arena, &engine->facts->demands, demand);
}

bool demand_holds(const Demand *demand, const Bindings *bindings)
{
    int64_t a, b;
    if (!expr_evaluate(&a, demand->sizes[0], bindings) ||
        !expr_evaluate(&b, demand->sizes[1], bindings))
        return false;
    if (demand->kind == DEMAND_AT_LEAST)
        return a >= b;
    return a == b || (demand->kind == DEMAND_BROADCAST && (a == 1 || b == 1));
}

static const Expr *demand_equal(Inference *in, const Expr *a, Place a_place, const Expr *b,
                                Place b_place)
{
    a = expr_resolve(a);
    b = expr_resolve(b);
    Answer equal = expr_equal(a, b);
    if (equal == ANSWER_NO)
        add_conflict(in, a_place, b_place,
                     arena_printf(in->arena, "needs the sizes %s and %s to be equal",
                                  expr_string(in->arena, a), expr_string(in->arena, b)));
    if (equal != ANSWER_UNKNOWN)
        return a;
    Demand demand = {DEMAND_EQUAL, {a, b}, .places = {a_place, b_place}};
    expr_cancel(&demand.sizes[0], &demand.sizes[1]);
    add_demand(in, demand);
    if (in->engine->uncertain == 0)
        expr_assume_zero(expr_subtract(demand.sizes[0], demand.sizes[1]));
    return expr_plainer(expr_resolve(a), expr_resolve(b));
}

const Expr *infer_same(Inference *in, const Expr *a, const Expr *b)
{
    return a == b ? a : demand_equal(in, a, find_place(in, a, 0), b, find_place(in, b, 0));
}

const Expr *infer_same_dims(Inference *in, size_t a, int64_t a_axis, size_t b, int64_t b_axis)
{
    const Expr *left = infer_dim(in, a, a_axis), *right = infer_dim(in, b, b_axis);
    if (!infer_input(in, a)->has_rank)
        return right;
    if (!infer_input(in, b)->has_rank || left == right)
        return left;
    return demand_equal(in, left, place_at(in, a, a_axis), right, place_at(in, b, b_axis));
}

void infer_at_least(Inference *in, const Expr *size, int64_t least)
{
    if (expr_least(size) >= least)
        return;
    if (expr_greatest(size) < least) {
        infer_conflict(in, "would make a size of %s", expr_string(in->arena, size));
        return;
    }
    add_demand(in, (Demand){DEMAND_AT_LEAST, .sizes = {size, infer_number(in, least)}});
    if (in->engine->uncertain == 0)
        expr_assume_at_least(size, least);
}

const Expr *infer_exact_share(Inference *in, const Expr *size, const Expr *parts)
{
    const Expr *share = expr_divide(size, parts), *whole = expr_multiply(share, parts);
    Place place = find_place(in, size, 0), none = {NULL, WHOLE_SHAPE};
    if (expr_is(parts, 0) == ANSWER_YES)
        return symbol_derived(size, parts, 0);
    if (expr_equal(size, whole) == ANSWER_NO) {
        add_conflict(in, place, none,
                     arena_printf(in->arena, "cannot divide %s into %s equal parts",
                                  expr_string(in->arena, size), expr_string(in->arena, parts)));
    } else if (size != whole) {
        Demand demand = {DEMAND_EQUAL, {size, whole}, .places = {place, none}};
        expr_cancel(&demand.sizes[0], &demand.sizes[1]);
        add_demand(in, demand);
        if (expr_least(size) > 0 && expr_least(parts) > 0 && in->engine->uncertain == 0)
            expr_assume_at_least(share, 1);
    }
    return share;
}

/* `axis` counts from the end. */
static const Expr *broadcast_sizes(Inference *in, const Expr *a, const Expr *b, int64_t axis)
{
    Answer a_is_one = expr_is(a, 1), b_is_one = expr_is(b, 1);
    if (a == b || b_is_one == ANSWER_YES)
        return a;
    if (a_is_one == ANSWER_YES)
        return b;
    Place a_place = find_place(in, a, axis), b_place = find_place(in, b, axis);
    if (a_is_one == ANSWER_NO && b_is_one == ANSWER_NO)
        return demand_equal(in, a, a_place, b, b_place);
    add_demand(in, (Demand){DEMAND_BROADCAST, {a, b}, .places = {a_place, b_place}});
    if (a_is_one == ANSWER_NO || b_is_one == ANSWER_NO)
        return a_is_one == ANSWER_NO ? a : b;
    /* 0 and 1 give 0, so the greater is the answer only when neither can be 0. */
    if (expr_least(a) > 0 && expr_least(b) > 0)
        return expr_max(a, b);
    return symbol_derived(a, b, 0);
}

Shape infer_broadcast(Inference *in, const Shape *a, const Shape *b)
{
    if (!a->has_rank || !b->has_rank)
        return (Shape){0};
    Shape shape = a->rank >= b->rank ? *a : *b;
    for (size_t back = 1; back <= MIN(a->rank, b->rank); back++)
        shape.dims[shape.rank - back] =
            broadcast_sizes(in, a->dims[a->rank - back], b->dims[b->rank - back], -(int64_t)back);
    return shape;
}

Shape infer_broadcast_inputs(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    for (size_t input = 1; input < in->node->input_count; input++) {
        if (!infer_has_input(in, input))
            continue;
        Shape next = infer_shape(in, input);
        shape = infer_broadcast(in, &shape, &next);
    }
    return shape;
}

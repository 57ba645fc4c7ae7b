#include "outputs/trace.h"

#include "analysis/flow/quantized.h"
#include "analysis/flow/shield_mark.h"

/* A model with a cycle must not hold a walk for ever. */
enum { MOST_STEPS = 64 };

Status tracer_open(Tracer *tracer, const Model *model, Error *error)
{
    *tracer = (Tracer){.model = model};
    TRY(facts_infer(&tracer->facts, model, error));
    tracer->ranges = ranges_find(&tracer->arena, model, tracer->facts);
    return arena_status(&tracer->arena, error);
}

void tracer_close(Tracer *tracer)
{
    facts_free(tracer->facts);
    arena_free(&tracer->arena);
}

static bool does(const Node *node, const char *op_type)
{
    return same_string(node_float_op(node), op_type);
}

const Node *trace_maker(const Value *value)
{
    for (size_t step = 0; value && step < MOST_STEPS; step++) {
        const Node *node = value->producer;
        if (node_is_shield(node)) {
            const PortList *outputs = &node_graph(node, "then_branch")->outputs;
            value = value->output_index < outputs->count ? outputs->items[value->output_index].value
                                                         : NULL;
        } else if (node_is_conversion(node) || node_is(node, "Cast") || node_is(node, "Identity")) {
            value = node_input(node, 0);
        } else {
            return node;
        }
    }
    return NULL;
}

Segments concat_segments(const Tracer *tracer, const Node *concat)
{
    Segments segments = {0};
    int64_t axis = node_int(concat, "axis", 0), end = 0;
    for (const Value *operand; (operand = node_operand(concat, segments.count));) {
        const Fact *fact = fact_of(tracer->facts, operand);
        int64_t rank = (int64_t)fact->rank, index = axis < 0 ? axis + rank : axis, size;
        if (segments.count == MOST_SEGMENTS || !fact->has_rank || index < 0 || index >= rank ||
            !expr_number(&size, fact->dims[index]) || size < 0 || size > INT32_MAX)
            return (Segments){0};
        end += size;
        segments.axis = (int)(index - rank);
        segments.items[segments.count++] =
            (Segment){(size_t)end, range_of(tracer->ranges, operand)->whole};
    }
    return segments;
}

/* Where an axis of a Transpose's input ends up; 0 if nowhere. */
static int transposed_axis(const Tracer *tracer, const Node *transpose, int axis)
{
    int rank = (int)fact_of(tracer->facts, node_input(transpose, 0))->rank;
    Ints order = node_ints(transpose, "perm");
    for (size_t i = 0; i < order.count; i++)
        if (order.items[i] == rank + axis)
            return (int)i - rank;
    return 0;
}

Segments trace_segments(const Tracer *tracer, const Value *value)
{
    const Range *range = range_of(tracer->ranges, value);
    Segments segments = {.axis = range->axis};
    for (; range->axis != 0 && segments.count < range->part_count; segments.count++) {
        const RangePart *part = &range->parts[segments.count];
        segments.items[segments.count] = (Segment){(size_t)part->end, part->interval};
    }
    if (segments.count > 1)
        return segments;
    /* The ranges merge operands that look alike, and lose their places if one is itself mixed. */
    const Node *maker = trace_maker(value);
    const Node *joiner = does(maker, "Transpose") ? trace_maker(node_input(maker, 0)) : maker;
    segments = does(joiner, "Concat") ? concat_segments(tracer, joiner) : (Segments){0};
    if (segments.count > 1 && joiner != maker)
        segments.axis = transposed_axis(tracer, maker, segments.axis);
    return segments.count > 1 && segments.axis < 0 ? segments : (Segments){0};
}

typedef struct {
    Arena *arena;
    bool *is_seen;
    VECTOR(const Value *) pending;
} Search;

static void search_add(Search *search, const Value *value)
{
    if (value && search->is_seen && !search->is_seen[value->id]) {
        search->is_seen[value->id] = true;
        VECTOR_PUSH(search->arena, &search->pending, value);
    }
}

static Search search_from(Tracer *tracer, const Value *value)
{
    Search search = {
        &tracer->arena, ARENA_ARRAY(&tracer->arena, bool, tracer->model->values.count), {0}};
    search_add(&search, value);
    return search;
}

static void search_branches(Search *search, const Node *node)
{
    for (size_t i = 0; i < node->subgraphs.count; i++)
        for (size_t k = 0; k < node->subgraphs.items[i]->outputs.count; k++)
            search_add(search, node->subgraphs.items[i]->outputs.items[k].value);
}

const Node *trace_row_concat(Tracer *tracer, const Value *value, size_t fields)
{
    Search search = search_from(tracer, value);
    for (size_t next = 0; next < search.pending.count; next++) {
        const Node *node = trace_maker(search.pending.items[next]);
        if (!node)
            continue;
        Segments segments = does(node, "Concat") ? concat_segments(tracer, node) : (Segments){0};
        if (segments.axis == -1 && segments.count > 1 &&
            segments.items[segments.count - 1].end == fields)
            return node;
        search_branches(&search, node);
        bool moves = node_has_trait(node, OP_MOVES_DATA) || does(node, "Concat") ||
                     does(node, "Pad") || does(node, "ScatterND") || does(node, "Where");
        for (size_t i = 0; moves && i < node->input_count; i++)
            if (node_input_is_data(node, i))
                search_add(&search, node->inputs[i]);
    }
    return NULL;
}

const Node *trace_nearest(Tracer *tracer, const Value *value, const char *op_type)
{
    Search search = search_from(tracer, value);
    for (size_t next = 0; next < search.pending.count; next++) {
        const Node *node = search.pending.items[next]->producer;
        if (!node)
            continue;
        if (does(node, op_type))
            return node;
        search_branches(&search, node);
        for (size_t i = 0; i < node->input_count; i++)
            search_add(&search, node->inputs[i]);
    }
    return NULL;
}

bool trace_ends_in_conv(Tracer *tracer, const Value *value)
{
    Search search = search_from(tracer, value);
    for (size_t next = 0; next < search.pending.count; next++) {
        const Node *node = trace_maker(search.pending.items[next]);
        if (!node || node_has_trait(node, OP_READS_SHAPE))
            continue;
        if (node_is_weighted(node))
            return does(node, "Conv");
        search_branches(&search, node);
        for (size_t i = 0; i < node->input_count; i++)
            search_add(&search, node->inputs[i]);
    }
    return false;
}

static bool only_moves(const Node *node)
{
    return node_has_trait(node, OP_MOVES_DATA | OP_RESHAPES) || does(node, "Concat");
}

Segments trace_seams(const Tracer *tracer, const Value *value, size_t fields)
{
    const Node *node = trace_maker(value);
    for (size_t step = 0; step < MOST_STEPS && only_moves(node); step++) {
        Segments seams = does(node, "Concat") ? concat_segments(tracer, node) : (Segments){0};
        if (seams.count > 1 && seams.items[seams.count - 1].end == fields)
            return seams;
        node = trace_maker(node_operand(node, 0));
    }
    return (Segments){0};
}

static const Node *maker_of_first_fields(const Value *value)
{
    const Node *node = trace_maker(value);
    for (size_t step = 0; step < MOST_STEPS && only_moves(node); step++)
        node = trace_maker(node_operand(node, 0));
    return node;
}

bool trace_is_squashed(const Value *value)
{
    return does(maker_of_first_fields(value), "Sigmoid");
}

bool trace_is_undecoded(const Value *value)
{
    const Node *node = maker_of_first_fields(value);
    for (size_t step = 0; step < MOST_STEPS && node_has_trait(node, OP_ELEMENTWISE) &&
                          !does(node, "Add") && !does(node, "Sub");
         step++)
        node = maker_of_first_fields(node_operand(node, 0));
    return does(node, "Conv");
}

static const Node *maker_behind_reshapes(const Value *value)
{
    const Node *node = trace_maker(value);
    return node_has_trait(node, OP_RESHAPES) ? trace_maker(node_input(node, 0)) : node;
}

bool trace_corner_boxes(const Value *value)
{
    for (size_t step = 0; step < MOST_STEPS; step++) {
        const Node *node = trace_maker(value);
        if (does(node, "Concat")) {
            size_t count = 0;
            while (node_operand(node, count))
                count++;
            if (count >= 2 && does(maker_behind_reshapes(node_operand(node, 0)), "Sub"))
                return does(maker_behind_reshapes(
                                node_operand(node, count < BOX_FIELDS ? 1 : BOX_FIELDS - 1)),
                            "Add");
        } else if (!does(node, "Mul") && !does(node, "Div") &&
                   !node_has_trait(node, OP_MOVES_DATA)) {
            return false;
        }
        value = node_operand(node, 0);
    }
    return false;
}

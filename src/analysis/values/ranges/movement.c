/* The ranges of operators that select or rearrange the elements of one tensor. */
#include "analysis/flow/quantized.h"
#include "analysis/values/ranges/flow.h"
#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/query.h"

typedef struct {
    Ranges *ranges;
    const Node *node;
    const Range *range; /* of the input; its parts are located */
    const Fact *input, *output;
    size_t axis; /* of the parts, counted from the front */
} Move;

static const Range *lost(const Move *move)
{
    return range_relocated(move->ranges, move->range, 0);
}

static const Range *moved_to(const Move *move, size_t axis)
{
    return range_relocated(move->ranges, move->range, (int)axis - (int)move->output->rank);
}

static bool is_parted_axis(const Move *move, int64_t axis)
{
    size_t index;
    return !fact_axis(&index, move->input, axis) || index == move->axis;
}

static const Range *between(const Move *move, int64_t begin, int64_t end)
{
    Draft draft = {.axis = move->range->axis};
    int64_t part_begin = 0;
    for (size_t i = 0; i < move->range->part_count; i++) {
        RangePart part = move->range->parts[i];
        bool overlaps = part_begin < end && part.end > begin;
        part_begin = part.end;
        part.end = MIN(part.end, end) - begin;
        if (overlaps)
            draft_add(&draft, part);
    }
    return draft_finish(move->ranges, &draft);
}

static const Range *move_transpose(const Move *move)
{
    Ints permutation = node_ints(move->node, "perm");
    if (permutation.count == 0)
        return moved_to(move, move->input->rank - 1 - move->axis);
    for (size_t axis = 0; axis < permutation.count; axis++)
        if (permutation.items[axis] == (int64_t)move->axis)
            return moved_to(move, axis);
    return lost(move);
}

static bool is_one(const Expr *size)
{
    return expr_is(size, 1) == ANSWER_YES;
}

/* Pairs the sizes other than 1 from one end, for as long as they agree, up to the parted axis. */
static bool match_sizes(size_t *found, const Move *move, bool from_end)
{
    const Fact *input = move->input, *output = move->output;
    for (size_t i = 0, k = 0; i < input->rank && k < output->rank;) {
        size_t from = from_end ? input->rank - 1 - i : i;
        *found = from_end ? output->rank - 1 - k : k;
        bool skips_input = is_one(input->dims[from]), skips_output = is_one(output->dims[*found]);
        if (skips_input || skips_output) {
            i += skips_input;
            k += skips_output;
            continue;
        }
        if (expr_equal(input->dims[from], output->dims[*found]) != ANSWER_YES)
            return false;
        if (from == move->axis)
            return true;
        i++;
        k++;
    }
    return false;
}

/* 0 unless the sizes after the axis are all numbers. */
static int64_t stride_of(const Fact *fact, size_t axis)
{
    int64_t stride = 1, size;
    for (size_t i = axis + 1; i < fact->rank; i++)
        if (!expr_number(&size, fact->dims[i]) || __builtin_mul_overflow(stride, size, &stride))
            return 0;
    return stride;
}

static bool match_stride(size_t *found, const Move *move)
{
    int64_t stride = stride_of(move->input, move->axis);
    for (*found = 0; stride > 0 && *found < move->output->rank; ++*found)
        if (stride_of(move->output, *found) == stride &&
            expr_equal(move->input->dims[move->axis], move->output->dims[*found]) == ANSWER_YES)
            return true;
    return false;
}

static const Range *move_reshape(const Move *move)
{
    size_t axis;
    bool survives = match_stride(&axis, move) || match_sizes(&axis, move, true) ||
                    match_sizes(&axis, move, false);
    return survives ? moved_to(move, axis) : lost(move);
}

static const Range *move_split(const Move *move, size_t output)
{
    if (!is_parted_axis(move, node_int(move->node, "axis", 0)))
        return move->range;
    int64_t begin = 0, end = 0;
    for (size_t i = 0; i <= output; i++) {
        const Fact *piece = fact_of(move->ranges->facts, move->node->outputs[i]);
        int64_t size;
        begin = end;
        if (!piece->has_rank || move->axis >= piece->rank ||
            !expr_number(&size, piece->dims[move->axis]) ||
            __builtin_add_overflow(begin, size, &end))
            return NULL;
    }
    return between(move, begin, end);
}

static int64_t clamp_index(const Move *move, int64_t index)
{
    int64_t extent = move->range->parts[move->range->part_count - 1].end;
    return index < 0 ? MAX(index + extent, 0) : MIN(index, extent);
}

static const Range *move_slice(const Move *move)
{
    const Facts *facts = move->ranges->facts;
    IntOperand axes = int_operand(facts, move->node, 3, "axes");
    IntOperand starts = int_operand(facts, move->node, 1, "starts");
    IntOperand ends = int_operand(facts, move->node, 2, "ends");
    IntOperand steps = int_operand(facts, move->node, 4, NULL);
    if (!axes.is_known || (axes.count == 0 && !starts.is_known))
        return NULL;
    for (size_t i = 0; i < MAX(axes.count, starts.count); i++) {
        if (!is_parted_axis(move, i < axes.count ? axes.items[i] : (int64_t)i))
            continue;
        if (i >= starts.count || i >= ends.count || !steps.is_known ||
            (i < steps.count && steps.items[i] != 1))
            return NULL;
        return between(move, clamp_index(move, starts.items[i]), clamp_index(move, ends.items[i]));
    }
    return move->range;
}

static const Range *move_gather(const Move *move)
{
    size_t axis;
    if (!fact_axis(&axis, move->input, node_int(move->node, "axis", 0)))
        return NULL;
    if (axis != move->axis)
        return axis < move->axis ? move->range : moved_to(move, move->axis);
    IntOperand indices = int_operand(move->ranges->facts, move->node, 1, NULL);
    if (indices.count == 0)
        return NULL;
    int64_t first = INT64_MAX, last = 0;
    for (size_t i = 0; i < indices.count; i++) {
        first = MIN(first, clamp_index(move, indices.items[i]));
        last = MAX(last, MIN(clamp_index(move, indices.items[i]), INT64_MAX - 1));
    }
    return range_collapsed(move->ranges, between(move, first, last + 1));
}

/* GatherND picks whole rows when its indices do not reach the parted axis. */
static const Range *move_gather_rows(const Move *move)
{
    const Fact *indices = fact_of(move->ranges->facts, node_input(move->node, 1));
    int64_t depth, batch = node_int(move->node, "batch_dims", 0);
    if (!indices->has_rank || indices->rank == 0 || batch < 0 ||
        !expr_number(&depth, indices->dims[indices->rank - 1]))
        return NULL;
    return depth <= (int64_t)move->axis - batch ? move->range : NULL;
}

static const Range *move_gather_elements(const Move *move)
{
    return is_parted_axis(move, node_int(move->node, "axis", 0)) ? NULL : move->range;
}

/* NULL when it is not known which of the parts are selected. */
static const Range *move_parts(const Move *move, size_t output)
{
    const Node *node = move->node;
    if (node_is(node, "Transpose"))
        return move_transpose(move);
    if (node_has_trait(node, OP_RESHAPES))
        return move_reshape(move);
    if (node_is(node, "Split"))
        return node->output_count <= MAX_RANK ? move_split(move, output) : NULL;
    if (node_is(node, "Slice"))
        return move_slice(move);
    if (node_is(node, "Gather"))
        return move_gather(move);
    if (node_is(node, "GatherND"))
        return move_gather_rows(move);
    if (node_is(node, "GatherElements"))
        return move_gather_elements(move);
    return node_is(node, "Expand") ? move->range : NULL;
}

/* These give one of their input's elements, or something between them. */
static bool stays_within_input(const Node *node)
{
    static const char *const operators[] = {
        "ReduceMax",       "ReduceMin",  "ReduceMean",    "TopK",
        "MaxPool",         "Upsample",   "GlobalMaxPool", "GlobalAveragePool",
        "SplitToSequence", "SequenceAt",
    };
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (same_string(node_float_op(node), operators[i]))
            return true;
    return node_is(node, "Resize") && !same_string(node_string(node, "mode", ""), "cubic") &&
           !node_attribute(node, "extrapolation_value");
}

const Range *flow_movement(Ranges *ranges, const Node *node, size_t output)
{
    if (!node_has_trait(node, OP_MOVES_DATA) && !stays_within_input(node))
        return NULL;
    if (output > 0 && !node_is(node, "Split"))
        return NULL;
    Move move = {
        .ranges = ranges,
        .node = node,
        .range = flow_operand(ranges, node, 0),
        .input = fact_of(ranges->facts, node_input(node, 0)),
        .output = fact_of(ranges->facts, node->outputs[output]),
    };
    const Range *moved = NULL;
    if (move.range->axis != 0 && move.output->has_rank &&
        fact_axis(&move.axis, move.input, move.range->axis))
        moved = move_parts(&move, output);
    else if (node_has_trait(node, OP_RESHAPES) || node_is(node, "Transpose"))
        moved = lost(&move);
    return moved ? moved : range_collapsed(ranges, move.range);
}

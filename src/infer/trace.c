/* Follows a size back to where it came from. Worked out on request, so inference keeps no trail. */
#include "base/printable.h"
#include "infer/engine/engine.h"

/* Far more than anyone reads; it also ends a walk around a cycle. */
enum { LONGEST_WALK = 4096, SHOWN_STEPS = 8 };

static const Expr *size_at(const Facts *facts, Place place)
{
    const Fact *fact = fact_of(facts, place.value);
    return place.axis < fact->rank ? fact->dims[place.axis] : NULL;
}

/* An input that has the very size: best at the same distance from the last axis. */
static bool find_same_size(Place *found, const Facts *facts, Place place)
{
    const Node *node = place.value->producer;
    const Fact *result = fact_of(facts, place.value);
    bool moves_axes =
        node_has_trait(node, OP_MOVES_DATA) && !node_is(node, "Concat") && !node_is(node, "Resize");
    *found = (Place){0};
    for (size_t i = 0; i < node->input_count; i++) {
        const Fact *fact = fact_of(facts, node->inputs[i]);
        if (place.axis == WHOLE_SHAPE && fact_same_shape(fact, result) == ANSWER_YES)
            *found = (Place){node->inputs[i], WHOLE_SHAPE};
        for (size_t axis = 0; axis < fact->rank && place.axis < result->rank; axis++) {
            bool is_aligned = fact->rank - axis == result->rank - place.axis;
            if (fact->dims[axis] == result->dims[place.axis] &&
                (is_aligned || (moves_axes && !found->value)))
                *found = (Place){node->inputs[i], axis};
        }
        if (found->value && (node_input_is_data(node, i) && !value_constant(found->value)))
            return true;
        if (!node_has_trait(node, OP_ELEMENTWISE) && !node_is(node, "Concat"))
            return found->value != NULL;
    }
    return found->value != NULL;
}

/* The size from which the node made this one, if one stands out. */
static Place find_origin(const Facts *facts, Place place)
{
    const Node *node = place.value->producer;
    const Value *data = node_input(node, 0);
    if (place.axis == WHOLE_SHAPE)
        return (Place){node_input_is_data(node, 0) ? data : NULL, WHOLE_SHAPE};
    size_t rank = fact_of(facts, place.value)->rank;
    bool is_channel =
        node_has_trait(node, OP_WEIGHTED) && (place.axis == 1 || node_is(node, "MatMul"));
    if (is_channel || node_has_trait(node, OP_RESHAPES) || fact_of(facts, data)->rank != rank)
        return (Place){0};
    return (Place){data, place.axis};
}

Trace facts_trace(Arena *arena, const Facts *facts, Place place)
{
    Trace trace = {0};
    for (size_t walked = 0; place.value && walked < LONGEST_WALK; walked++) {
        bool is_computed = place.value->producer != NULL;
        Place earlier = {0};
        if (!is_computed || !find_same_size(&earlier, facts, place)) {
            VECTOR_PUSH(arena, &trace,
                        (TraceStep){place, fact_of(facts, place.value), size_at(facts, place)});
            earlier = is_computed ? find_origin(facts, place) : (Place){0};
        }
        place = earlier;
    }
    for (size_t i = 0; i < trace.count / 2; i++) {
        TraceStep swapped = trace.items[i];
        trace.items[i] = trace.items[trace.count - 1 - i];
        trace.items[trace.count - 1 - i] = swapped;
    }
    return trace;
}

void text_append_trace_step(Text *text, const TraceStep *step)
{
    const Value *value = step->place.value;
    if (step->size)
        text_append_expr(text, step->size);
    else
        text_append_shape(text, step->fact);
    if (value->producer) {
        text_append(text, " at ");
        text_append_printable(text, value->producer->op_type);
    } else {
        text_append(text, value->initializer ? " in initializer" : " in input");
    }
    text_append(text, " '");
    text_append_printable(text, value->producer ? node_label(value->producer) : value->name);
    text_append(text, "'");
}

void text_append_trace(Text *text, const Trace *trace)
{
    for (size_t i = 0; i < trace->count; i++) {
        bool is_shown = i == 0 || i + SHOWN_STEPS > trace->count;
        if (is_shown || i == 1)
            text_append(text, i > 0 ? " -> " : "");
        if (is_shown)
            text_append_trace_step(text, &trace->items[i]);
        else if (i == 1)
            text_append(text, "...");
    }
}

const char *node_words(Arena *arena, const Node *node)
{
    return arena_printf(arena, "%s '%s'", printable(arena, node->op_type),
                        printable(arena, node_label(node)));
}

/* Sequences and optionals. A short sequence lists its members; any has an item for them all. */
#include "infer/ops/rules.h"

/* Each edit copies the list, so a longer one would make the work quadratic. */
enum { MOST_MEMBERS = 256 };

typedef VECTOR(const Fact *) FactList;

static void output_sequence(Inference *in, size_t output, const Fact *item, const Expr *length)
{
    Fact sequence = {.kind = TYPE_SEQUENCE, .item = item, .length = length};
    infer_output_fact(in, output, infer_fact(in, sequence));
}

static void output_members(Inference *in, ElementType element, const FactList *members)
{
    Fact sequence = {.kind = TYPE_SEQUENCE, .length = infer_number(in, (int64_t)members->count)};
    sequence.item = members->count > 0 ? members->items[0] : infer_tensor_fact(in, element, NULL);
    for (size_t i = 0; i < members->count; i++)
        sequence.item = infer_common(in, sequence.item, members->items[i]);
    if (members->count <= MOST_MEMBERS)
        sequence.members = members->items;
    infer_output_fact(in, 0, infer_fact(in, sequence));
}

/* Whether input 0 lists its members, as an empty sequence always does. */
static bool count_members(size_t *count, Inference *in)
{
    const Fact *sequence = infer_input(in, 0);
    int64_t length;
    if (sequence->kind != TYPE_SEQUENCE || !sequence->length ||
        !expr_number(&length, sequence->length))
        return false;
    *count = (size_t)length;
    return sequence->members || length == 0;
}

static const Expr *length_of(Inference *in)
{
    const Expr *length = infer_input(in, 0)->length;
    return length ? length : infer_unknown(in);
}

static ElementType element_of(Inference *in)
{
    const Fact *item = infer_input(in, 0)->item;
    return item ? item->element : ELEMENT_UNDEFINED;
}

/* A place from 0 up to `last`, which is also the default. A negative one counts from `count`. */
static bool read_position(size_t *position, Inference *in, size_t input, size_t count, size_t last)
{
    int64_t given = (int64_t)last;
    if (infer_has_input(in, input) && !infer_int(&given, in, input))
        return false;
    *position = (size_t)given + (given < 0 ? count : 0);
    return *position <= last;
}

static void copy_members(FactList *list, Inference *in, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        VECTOR_PUSH(in->arena, list, infer_input(in, 0)->members[i]);
}

void infer_sequence_empty(Inference *in)
{
    output_members(in, infer_attribute_element(in, "dtype", ELEMENT_FLOAT), &(FactList){0});
}

void infer_sequence_construct(Inference *in)
{
    FactList members = {0};
    for (size_t i = 0; i < in->node->input_count; i++)
        VECTOR_PUSH(in->arena, &members, infer_input(in, i));
    output_members(in, ELEMENT_UNDEFINED, &members);
}

void infer_sequence_insert(Inference *in)
{
    const Fact *item = infer_input(in, 0)->item, *added = infer_input(in, 1);
    size_t count, position;
    if (!count_members(&count, in) || !read_position(&position, in, 2, count, count)) {
        item = item ? infer_common(in, item, added) : infer_tensor_fact(in, added->element, NULL);
        output_sequence(in, 0, item, expr_plus(length_of(in), 1));
        return;
    }
    FactList members = {0};
    copy_members(&members, in, 0, position);
    VECTOR_PUSH(in->arena, &members, added);
    copy_members(&members, in, position, count);
    output_members(in, added->element, &members);
}

static bool find_member(size_t *position, size_t *count, Inference *in)
{
    return count_members(count, in) && *count > 0 &&
           read_position(position, in, 1, *count, *count - 1);
}

void infer_sequence_erase(Inference *in)
{
    size_t count, position;
    if (!find_member(&position, &count, in)) {
        const Expr *length = expr_no_less(expr_plus(length_of(in), -1), 0);
        output_sequence(in, 0, infer_input(in, 0)->item, length);
        return;
    }
    FactList members = {0};
    copy_members(&members, in, 0, position);
    copy_members(&members, in, position + 1, count);
    output_members(in, element_of(in), &members);
}

void infer_sequence_at(Inference *in)
{
    const Fact *sequence = infer_input(in, 0);
    size_t count, position;
    if (find_member(&position, &count, in))
        infer_output_fact(in, 0, sequence->members[position]);
    else
        infer_output_fact(in, 0, infer_member(in, sequence->item));
}

static void output_scalar(Inference *in, ElementType element, const Expr *value)
{
    Shape scalar = shape_scalar();
    Fact fact = *infer_tensor_fact(in, element, &scalar);
    if (value && fact.has_rank)
        fact.elements = arena_copy(in->arena, &value, 1, sizeof value);
    infer_output_fact(in, 0, infer_fact(in, fact));
}

void infer_sequence_length(Inference *in)
{
    output_scalar(in, ELEMENT_INT64, length_of(in));
}

/* What holds for every result of a body: only sizes that the model's inputs decide stay. */
static const Fact *item_for(Inference *in, const Fact *result)
{
    Shape shape = shape_of_fact(result);
    for (size_t axis = 0; axis < shape.rank; axis++)
        if (!expr_is_determined(shape.dims[axis]))
            shape.dims[axis] = infer_varying(in);
    return infer_tensor_fact(in, result->element, &shape);
}

void infer_sequence_map(Inference *in)
{
    const Graph *body = node_graph(in->node, "body");
    if (!body)
        return;
    FactList inputs = {0};
    for (size_t i = 0; i < in->node->input_count; i++) {
        const Fact *input = infer_input(in, i);
        VECTOR_PUSH(in->arena, &inputs,
                    input->kind == TYPE_SEQUENCE ? infer_member(in, input->item) : input);
    }
    infer_body(in, body, inputs.items, inputs.count);
    const Expr *length = length_of(in);
    for (size_t i = 0; i < body->outputs.count; i++)
        output_sequence(in, i, item_for(in, infer_value(in, body->outputs.items[i].value)), length);
}

static const Fact *piece_of(Inference *in, Shape shape, size_t axis, const Expr *size)
{
    shape_set(&shape, axis, size);
    return infer_tensor_fact(in, infer_element(in, 0), &shape);
}

/* Into pieces of one size, of which the last may be cut short. */
static void split_evenly(Inference *in, const Shape *shape, size_t axis, const Expr *piece)
{
    const Expr *size = shape->dims[axis];
    const Expr *length = infer_as_size(in, expr_divide_up(size, piece));
    int64_t count;
    if (!expr_number(&count, length) || count > MOST_MEMBERS) {
        bool is_even = expr_is(expr_modulo(size, piece), 0) == ANSWER_YES;
        const Fact *item = piece_of(in, *shape, axis, is_even ? piece : infer_varying(in));
        output_sequence(in, 0, item, length);
        return;
    }
    FactList members = {0};
    for (int64_t i = 0; i < count; i++) {
        const Expr *own = i + 1 < count ? piece : expr_subtract(size, expr_times(piece, i));
        VECTOR_PUSH(in->arena, &members, piece_of(in, *shape, axis, infer_as_size(in, own)));
    }
    output_members(in, infer_element(in, 0), &members);
}

void infer_split_to_sequence(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    const Fact *split = infer_input(in, 1);
    ExprList sizes = infer_list(in, 1, NULL);
    size_t axis;
    /* Given one size for all pieces, ONNX ignores `keepdims` and ONNX Runtime obeys it. */
    bool is_disputed =
        infer_has_input(in, 1) && split->rank == 0 && !node_int(in->node, "keepdims", 1);
    if (!shape.has_rank || !infer_axis(&axis, in, node_int(in->node, "axis", 0), shape.rank) ||
        is_disputed) {
        output_sequence(in, 0, infer_tensor_fact(in, infer_element(in, 0), NULL), NULL);
    } else if (!infer_has_input(in, 1)) {
        const Expr *length = shape.dims[axis];
        shape.dims[axis] = infer_number(in, 1);
        if (!node_int(in->node, "keepdims", 1))
            shape_remove(&shape, axis);
        output_sequence(in, 0, infer_tensor_fact(in, infer_element(in, 0), &shape), length);
    } else if (split->has_rank && split->rank == 0) {
        split_evenly(in, &shape, axis, infer_as_size(in, infer_scalar(in, 1)));
    } else if (sizes.known) {
        FactList members = {0};
        for (size_t i = 0; i < sizes.count; i++)
            VECTOR_PUSH(in->arena, &members,
                        piece_of(in, shape, axis, infer_as_size(in, sizes.items[i])));
        output_members(in, infer_element(in, 0), &members);
    } else {
        output_sequence(in, 0, piece_of(in, shape, axis, infer_varying(in)), NULL);
    }
}

static const Expr *joined_size(Inference *in, const Shape *member, size_t axis)
{
    const Fact *sequence = infer_input(in, 0);
    /* A size that does not vary is the same in a second member. */
    Shape other = shape_of_fact(infer_member(in, sequence->item));
    if (axis < other.rank && other.dims[axis] == member->dims[axis])
        return expr_multiply(member->dims[axis], length_of(in));
    size_t count;
    if (!count_members(&count, in))
        return infer_unknown(in);
    const Expr *total = infer_number(in, 0);
    for (size_t i = 0; i < count; i++) {
        const Fact *each = sequence->members[i];
        total = expr_add(total, axis < each->rank ? each->dims[axis] : infer_unknown(in));
    }
    return total;
}

void infer_concat_from_sequence(Inference *in)
{
    Shape shape = shape_of_fact(infer_member(in, infer_input(in, 0)->item));
    bool stacks = node_int(in->node, "new_axis", 0);
    size_t axis;
    if (shape.has_rank &&
        infer_axis(&axis, in, node_int(in->node, "axis", 0), shape.rank + stacks)) {
        if (stacks)
            shape_insert(&shape, axis, length_of(in));
        else
            shape.dims[axis] = joined_size(in, &shape, axis);
    }
    infer_output(in, 0, element_of(in), &shape);
}

void infer_optional(Inference *in)
{
    bool is_full = infer_has_input(in, 0);
    const Attribute *type = node_attribute(in->node, "type");
    Fact optional = {.kind = TYPE_OPTIONAL, .length = infer_number(in, is_full)};
    if (is_full)
        optional.item = infer_input(in, 0);
    else if (type && type->kind == ATTRIBUTE_TYPE && !type->reference)
        optional.item = infer_type_fact(in, type->type);
    infer_output_fact(in, 0, infer_fact(in, optional));
}

/* From opset 18 on, these two also take a plain tensor or sequence. */
void infer_optional_get(Inference *in)
{
    const Fact *input = infer_input(in, 0);
    infer_output_fact(in, 0, input->kind == TYPE_OPTIONAL ? infer_member(in, input->item) : input);
}

void infer_optional_has(Inference *in)
{
    const Fact *input = infer_input(in, 0);
    output_scalar(in, ELEMENT_BOOL, input->kind == TYPE_OPTIONAL ? input->length : NULL);
}

/* An Einsum of an activation and a stored weight is a MatMul, which has integer kernels. */
#include "infer/ops/equation.h"
#include "passes/prepare/prepare.h"
#include "passes/rewrite.h"

/* The axes of a tensor, each by its label. Those of an ellipsis are numbered on from LABELS. */
typedef struct {
    int items[MAX_RANK];
    size_t count;
} Axes;

typedef struct {
    Value *data;
    const Tensor *weight;
    Axes data_axes, weight_axes, result_axes;
    Axes rows, summed, columns; /* only the data's, of both, and only the weight's */
    Axes groups;                /* of both and of the result: each has a matrix of its own */
} Product;

static size_t place_in(const Axes *axes, int label)
{
    size_t place = 0;
    while (place < axes->count && axes->items[place] != label)
        place++;
    return place;
}

static bool has_axis(const Axes *axes, int label)
{
    return place_in(axes, label) < axes->count;
}

/* False if the term does not fit the rank, or takes a diagonal. */
static bool read_axes(Axes *axes, const char **equation, const Fact *fact)
{
    EinsumTerm term = read_term(equation);
    if (!fact->has_rank ||
        (term.has_ellipsis ? fact->rank + 1 < term.count : fact->rank != term.count))
        return false;
    for (size_t i = 0; i < term.count; i++) {
        if (has_axis(axes, term.labels[i]))
            return false;
        if (term.labels[i] != ELLIPSIS)
            axes->items[axes->count++] = (unsigned char)term.labels[i];
        for (size_t left = fact->rank + 1 - term.count; term.labels[i] == ELLIPSIS && left > 0;
             left--)
            axes->items[axes->count++] = LABELS + (int)left;
    }
    return true;
}

static bool skip(const char **equation, const char *word)
{
    bool found = strncmp(*equation, word, strlen(word)) == 0;
    *equation += found ? strlen(word) : 0;
    return found;
}

/* Without an arrow: an ellipsis, then the labels that occur once, in alphabetical order. */
static bool imply_result_axes(Product *product)
{
    Axes *result = &product->result_axes;
    for (size_t i = 0; i < product->data_axes.count; i++)
        if (product->data_axes.items[i] >= LABELS)
            result->items[result->count++] = product->data_axes.items[i];
    for (int label = 0; label < LABELS; label++) {
        if (has_axis(&product->data_axes, label) == has_axis(&product->weight_axes, label))
            continue;
        /* Runtimes differ on which case comes first. */
        if (label < 'a' || result->count == MAX_RANK)
            return false;
        result->items[result->count++] = label;
    }
    return true;
}

static bool sort_axes(Product *product, const Fact *data)
{
    for (size_t i = 0; i < product->data_axes.count; i++) {
        int label = product->data_axes.items[i];
        bool is_shared = has_axis(&product->weight_axes, label);
        bool is_kept = has_axis(&product->result_axes, label);
        int64_t size;
        if ((!is_shared && !is_kept) ||
            (is_shared && expr_number(&size, data->dims[i]) &&
             size != product->weight->dims[place_in(&product->weight_axes, label)]))
            return false;
        Axes *list = is_shared ? &product->summed : &product->rows;
        list = is_shared && is_kept ? &product->groups : list;
        list->items[list->count++] = label;
    }
    for (size_t i = 0; i < product->result_axes.count; i++) {
        int label = product->result_axes.items[i];
        if (!has_axis(&product->data_axes, label))
            product->columns.items[product->columns.count++] = label;
    }
    return product->summed.count > 0 && product->columns.count > 0 &&
           product->groups.count <= MIN(product->rows.count, 1) &&
           product->groups.count + product->summed.count + product->columns.count ==
               product->weight_axes.count;
}

static bool read_product(Product *product, const Facts *facts, const Node *node)
{
    size_t side = value_constant(node->inputs[1]) ? 1 : 0;
    *product = (Product){node->inputs[1 - side], .weight = value_constant(node->inputs[side])};
    const char *equation = node_string(node, "equation", "");
    Axes *operands[] = {&product->data_axes, &product->weight_axes};
    return product->weight && product->weight->type == ELEMENT_FLOAT &&
           product->weight->count > 0 &&
           read_axes(operands[1 - side], &equation, fact_of(facts, node->inputs[0])) &&
           skip(&equation, ",") &&
           read_axes(operands[side], &equation, fact_of(facts, node->inputs[1])) &&
           (skip(&equation, "->")
                ? read_axes(&product->result_axes, &equation, fact_of(facts, node->outputs[0]))
                : imply_result_axes(product)) &&
           fact_is_empty(fact_of(facts, product->data)) == ANSWER_NO &&
           sort_axes(product, fact_of(facts, product->data));
}

static Axes joined(Axes axes, const Axes *more)
{
    for (size_t i = 0; i < more->count; i++)
        axes.items[axes.count++] = more->items[i];
    return axes;
}

/* A MatMul pairs the axis before its rows with the first of a stack of matrices. */
static Axes leading_axes(const Product *product)
{
    Axes axes = product->rows;
    if (product->groups.count > 0) {
        axes.items[axes.count] = axes.items[axes.count - 1];
        axes.items[axes.count++ - 1] = product->groups.items[0];
    }
    return axes;
}

static int64_t size_of(const Product *product, int label)
{
    return product->weight->dims[place_in(&product->weight_axes, label)];
}

/* Where element `index`, counted over these axes, lies in the weight. */
static size_t weight_offset(const Product *product, const Axes *axes, size_t index)
{
    size_t offset = 0;
    for (size_t i = axes->count; i-- > 0;) {
        size_t axis = place_in(&product->weight_axes, axes->items[i]), stride = 1;
        for (size_t later = axis + 1; later < product->weight->rank; later++)
            stride *= (size_t)product->weight->dims[later];
        offset += index % (size_t)product->weight->dims[axis] * stride;
        index /= (size_t)product->weight->dims[axis];
    }
    return offset;
}

static Tensor *weight_matrix(PassContext *context, const Product *product, int64_t depth)
{
    bool is_stack = product->groups.count > 0;
    int64_t stack = is_stack ? size_of(product, product->groups.items[0]) : 1;
    size_t height = (size_t)(stack * depth), width = product->weight->count / height;
    int64_t dims[] = {stack, depth, (int64_t)width};
    Tensor *matrix =
        tensor_new(&context->model->arena, ELEMENT_FLOAT, is_stack ? 3 : 2, dims + !is_stack);
    Axes row_axes = joined(product->groups, &product->summed);
    size_t *columns = ARENA_ARRAY(&context->scratch, size_t, width);
    for (size_t column = 0; columns && column < width; column++)
        columns[column] = weight_offset(product, &product->columns, column);
    for (size_t row = 0; matrix && columns && row < height; row++) {
        size_t first = weight_offset(product, &row_axes, row);
        for (size_t column = 0; column < width; column++)
            tensor_set_real(matrix, row * width + column,
                            tensor_real(product->weight, first + columns[column]));
    }
    return matrix;
}

static Value *rearranged(const Builder *builder, Value *value, Axes from, Axes to)
{
    int64_t order[MAX_RANK];
    bool moves = false;
    for (size_t i = 0; i < to.count; i++) {
        order[i] = (int64_t)place_in(&from, to.items[i]);
        moves |= order[i] != (int64_t)i;
    }
    if (!moves)
        return value;
    Value *moved = BUILD(builder, "Transpose", value);
    node_set_ints(producer_of(moved), "perm", order, to.count);
    return moved;
}

static bool become_matmul(PassContext *context, const Facts *facts, Node *node)
{
    Product product;
    if (!node_is(node, "Einsum") || node->input_count != 2 || !node_is_plain(node) ||
        !read_product(&product, facts, node))
        return false;
    Builder builder = builder_before(node);
    Axes leading = leading_axes(&product);
    size_t rows = leading.count;
    int64_t shape[MAX_RANK] = {0}, depth = 1;
    for (size_t i = 0; i < product.summed.count; i++)
        depth *= size_of(&product, product.summed.items[i]);
    Value *value =
        rearranged(&builder, product.data, product.data_axes, joined(leading, &product.summed));
    shape[rows] = depth;
    if (product.summed.count > 1)
        value = BUILD(&builder, "Reshape", value, build_ints(&builder, "shape", shape, rows + 1));
    value = BUILD(&builder, "MatMul", value,
                  build_constant(&builder, "weight", weight_matrix(context, &product, depth)));
    for (size_t i = 0; i < product.columns.count; i++)
        shape[rows + i] = size_of(&product, product.columns.items[i]);
    if (product.columns.count > 1)
        value = BUILD(&builder, "Reshape", value,
                      build_ints(&builder, "shape", shape, rows + product.columns.count));
    value = rearranged(&builder, value, joined(leading, &product.columns), product.result_axes);
    pass_report(context, "turned %s into a MatMul", pass_node_name(context, node));
    if (value)
        node_become(node, "Identity", VALUES(value));
    return true;
}

const Pass einsum_pass = {
    .name = "einsum",
    .summary = "turn an Einsum with a stored weight into a MatMul",
    .rewrite = become_matmul,
};

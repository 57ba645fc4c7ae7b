/*
 * Functions of broadcast operands. A double has the room to give the correctly rounded sum, product
 * or quotient of narrower floats. Integers wrap around, as they do in a runtime's kernels.
 */
#include <math.h>

#include "infer/evaluation/kernels.h"
#include "infer/evaluation/view.h"

typedef enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    POWER,
    MODULO,    /* with the sign of the divisor */
    REMAINDER, /* with the sign of the dividend */
    MINIMUM,
    MAXIMUM,
    EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    AND,
    OR,
    XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
} Operation;

static const struct {
    const char *name;
    Operation operation;
} operations[] = {
    {"Add", ADD},
    {"And", AND},
    {"BitShift", SHIFT_LEFT},
    {"BitwiseAnd", AND},
    {"BitwiseOr", OR},
    {"BitwiseXor", XOR},
    {"Div", DIVIDE},
    {"Equal", EQUAL},
    {"Greater", GREATER},
    {"GreaterOrEqual", GREATER_OR_EQUAL},
    {"Less", LESS},
    {"LessOrEqual", LESS_OR_EQUAL},
    {"Max", MAXIMUM},
    {"Mean", ADD},
    {"Min", MINIMUM},
    {"Mod", MODULO},
    {"Mul", MULTIPLY},
    {"Or", OR},
    {"Pow", POWER},
    {"Sub", SUBTRACT},
    {"Sum", ADD},
    {"Xor", XOR},
};

static bool operation_of(Operation *operation, const Node *node)
{
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (!same_string(operations[i].name, node->op_type))
            continue;
        *operation = operations[i].operation;
        if (*operation == MODULO && node_int(node, "fmod", 0))
            *operation = REMAINDER;
        if (*operation == SHIFT_LEFT && same_string(node_string(node, "direction", ""), "RIGHT"))
            *operation = SHIFT_RIGHT;
        return true;
    }
    return false;
}

static bool compare(Operation operation, bool less, bool equal, bool greater)
{
    switch (operation) {
    case LESS:
        return less;
    case LESS_OR_EQUAL:
        return less || equal;
    case GREATER:
        return greater;
    case GREATER_OR_EQUAL:
        return greater || equal;
    default:
        return equal;
    }
}

static bool is_comparison(Operation operation)
{
    return operation >= EQUAL && operation <= GREATER_OR_EQUAL;
}

static bool combine_reals(double *result, Operation operation, double a, double b)
{
    switch (operation) {
    case ADD:
        *result = a + b;
        return true;
    case SUBTRACT:
        *result = a - b;
        return true;
    case MULTIPLY:
        *result = a * b;
        return true;
    case DIVIDE:
        *result = a / b;
        return true;
    case POWER:
        *result = pow(a, b);
        return true;
    case REMAINDER:
        *result = fmod(a, b);
        return true;
    case MINIMUM:
    case MAXIMUM:
        *result = operation == MINIMUM ? MIN(a, b) : MAX(a, b);
        return !isunordered(a, b);
    default:
        *result = compare(operation, isless(a, b), a == b, isgreater(a, b));
        return is_comparison(operation);
    }
}

static bool divide_integers(int64_t *result, Operation operation, ElementType type, int64_t a,
                            int64_t b)
{
    bool overflows = b == -1 && !fits_integer(-(double)a, type);
    if (b == 0 || overflows)
        return false;
    *result = operation == DIVIDE ? a / b : a % b;
    if (operation == MODULO && *result != 0 && (*result < 0) != (b < 0))
        *result += b;
    /* ONNX Runtime takes this remainder from doubles. */
    return operation != REMAINDER || is_exact_as_double(fmax(fabs((double)a), fabs((double)b)));
}

static bool combine_integers(int64_t *result, Operation operation, ElementType type, int64_t a,
                             int64_t b)
{
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    switch (operation) {
    case ADD:
        *result = (int64_t)(x + y);
        return true;
    case SUBTRACT:
        *result = (int64_t)(x - y);
        return true;
    case MULTIPLY:
        *result = (int64_t)(x * y);
        return true;
    case DIVIDE:
    case MODULO:
    case REMAINDER:
        return divide_integers(result, operation, type, a, b);
    case MINIMUM:
    case MAXIMUM:
        *result = operation == MINIMUM ? MIN(a, b) : MAX(a, b);
        return true;
    case AND:
    case OR:
    case XOR:
        *result = operation == AND ? a & b : operation == OR ? a | b : a ^ b;
        return true;
    case SHIFT_LEFT:
    case SHIFT_RIGHT:
        if (y >= element_bits(type))
            return false;
        *result = (int64_t)(operation == SHIFT_LEFT ? x << y : x >> y);
        return true;
    default:
        *result = compare(operation, a < b, a == b, b < a);
        return is_comparison(operation);
    }
}

/* An operand, and the walk that broadcasts it. */
typedef struct {
    const Tensor *tensor;
    View view;
} Broadcast;

static bool broadcast_open(Broadcast *broadcast, const Tensor *tensor, const Tensor *result)
{
    broadcast->tensor = tensor;
    return tensor && view_broadcast(&broadcast->view, tensor, result);
}

static bool apply_to_reals(Tensor *result, Operation operation, Broadcast *a, Broadcast *b)
{
    bool to_integer = element_is_integer(result->type);
    double x[BLOCK], y[BLOCK];
    for (size_t first = 0; first < result->count; first += BLOCK) {
        size_t count = MIN(BLOCK, result->count - first);
        view_read_reals(x, a->tensor, &a->view, count);
        view_read_reals(y, b->tensor, &b->view, count);
        for (size_t i = 0; i < count; i++) {
            if (!combine_reals(&x[i], operation, x[i], y[i]))
                return false;
            if (to_integer && !(is_exact_as_double(x[i]) && fits_integer(x[i], result->type)))
                return false;
        }
        write_reals(result, first, x, count);
    }
    return true;
}

static bool apply_to_integers(Tensor *result, Operation operation, Broadcast *a, Broadcast *b)
{
    for (size_t i = 0; i < result->count; i++) {
        int64_t x = tensor_int(a->tensor, view_next(&a->view));
        int64_t y = tensor_int(b->tensor, view_next(&b->view));
        int64_t value;
        if (!combine_integers(&value, operation, a->tensor->type, x, y))
            return false;
        tensor_set_int(result, i, value);
    }
    return true;
}

/* `left` may be the result itself. */
static bool apply(Tensor *result, Operation operation, const Tensor *left, const Tensor *right)
{
    Broadcast a, b;
    if (!broadcast_open(&a, left, result) || !broadcast_open(&b, right, result))
        return false;
    if (operation != POWER && left->type != right->type)
        return false;
    if (operation == POWER || element_is_float(left->type))
        return apply_to_reals(result, operation, &a, &b);
    return apply_to_integers(result, operation, &a, &b);
}

bool evaluate_binary(Evaluation *evaluation)
{
    const Node *node = evaluation->node;
    if (node->input_count == 1)
        return evaluate_reshape(evaluation);
    Operation operation;
    Tensor *result = result_new(evaluation, 0);
    if (node->input_count == 0 || !tensor_is_readable(result) || !operation_of(&operation, node))
        return false;

    const Tensor *so_far = numeric_operand(evaluation, 0);
    for (size_t i = 1; i < node->input_count; i++) {
        if (!apply(result, operation, so_far, numeric_operand(evaluation, i)))
            return false;
        so_far = result;
    }
    if (!node_is(node, "Mean"))
        return true;
    Tensor *count = tensor_scalar(evaluation->arena, result->type, (double)node->input_count);
    return apply(result, DIVIDE, result, count);
}

bool evaluate_where(Evaluation *evaluation)
{
    Tensor *result = result_like(evaluation, 0, operand(evaluation, 1));
    Broadcast condition, yes, no;
    if (!result || !broadcast_open(&condition, numeric_operand(evaluation, 0), result) ||
        !broadcast_open(&yes, operand(evaluation, 1), result) ||
        !broadcast_open(&no, operand(evaluation, 2), result) || no.tensor->type != result->type)
        return false;
    for (size_t i = 0; i < result->count; i++) {
        bool holds = tensor_int(condition.tensor, view_next(&condition.view));
        size_t if_yes = view_next(&yes.view), if_no = view_next(&no.view);
        copy_elements(result, i, holds ? yes.tensor : no.tensor, holds ? if_yes : if_no, 1);
    }
    return true;
}

/*
 * Activations that an exporter spelled with plain arithmetic, as the operators that runtimes fuse.
 * A value is followed back as a formula in one tensor, so any order and any constants are found.
 */
#include <math.h>

#include "passes/prepare/prepare.h"
#include "passes/rewrite.h"

enum { LONGEST_SPELLING = 6, HARD_SWISH_OPSET = 14 };

/* Constants such as 1/6 are only as exact as float32. */
#define TOLERANCE 1e-6
#define DEFAULT_SLOPE 0.2F

typedef enum {
    LINE,  /* slope x + offset */
    GATE,  /* gain HardSigmoid(that line) */
    GATED, /* x times that gate */
} Shape;

typedef struct {
    Shape shape;
    Value *x;
    double slope, offset, gain;
    size_t nodes; /* that compute it */
} Formula;

static bool read_number(double *number, const Value *value)
{
    const Tensor *tensor = value_constant(value);
    if (!tensor || tensor->type != ELEMENT_FLOAT || tensor->count != 1 || tensor->rank > 1)
        return false;
    *number = tensor_real(tensor, 0);
    return isfinite(*number);
}

static bool is_near(double a, double b)
{
    return fabs(a - b) <= TOLERANCE;
}

static bool formula_of_node(Formula *formula, const Node *node, size_t depth);

/* A value that others read too is where the formula begins. */
static Formula formula_of_input(const Node *node, size_t index, size_t depth)
{
    Formula formula;
    const Node *feeder = node_private_feeder(node, index);
    if (feeder && depth < LONGEST_SPELLING && formula_of_node(&formula, feeder, depth + 1))
        return formula;
    return (Formula){LINE, node->inputs[index], .slope = 1};
}

static bool apply_number(Formula *formula, const Node *node, double number)
{
    if (node_is(node, "Add") || node_is(node, "Sub")) {
        formula->offset += node_is(node, "Add") ? number : -number;
        return formula->shape == LINE;
    }
    double factor = node_is(node, "Div") ? 1 / number : number;
    if (formula->shape == LINE) {
        formula->slope *= factor;
        formula->offset *= factor;
    }
    formula->gain *= factor;
    return isfinite(factor);
}

static bool multiply(Formula *product, Formula line, Formula gate)
{
    *product = (Formula){
        GATED, gate.x, gate.slope, gate.offset, gate.gain * line.slope, line.nodes + gate.nodes};
    return line.shape == LINE && line.offset == 0 && gate.shape == GATE && line.x == gate.x;
}

static bool formula_of_arithmetic(Formula *formula, const Node *node, size_t depth)
{
    double number;
    bool commutes = node_has_trait(node, OP_COMMUTATIVE);
    for (size_t side = 0; side < (commutes ? 2U : 1U); side++) {
        if (read_number(&number, node->inputs[1 - side])) {
            *formula = formula_of_input(node, side, depth);
            return apply_number(formula, node, number);
        }
    }
    if (!node_is(node, "Mul"))
        return false;
    Formula a = formula_of_input(node, 0, depth), b = formula_of_input(node, 1, depth);
    return multiply(formula, a, b) || multiply(formula, b, a);
}

static bool formula_of_clip(Formula *formula, const Node *node, size_t depth)
{
    double low, high;
    if (!read_number(&low, node_input(node, 1)) || !read_number(&high, node_input(node, 2)) ||
        low != 0 || high <= 0)
        return false;
    Formula line = formula_of_input(node, 0, depth);
    *formula = (Formula){GATE, line.x, line.slope / high, line.offset / high, high, line.nodes};
    return line.shape == LINE;
}

static bool formula_of_node(Formula *formula, const Node *node, size_t depth)
{
    if (node_is(node, "HardSigmoid") && node_is_plain(node)) {
        *formula = (Formula){GATE,
                             node->inputs[0],
                             node_float(node, "alpha", DEFAULT_SLOPE),
                             node_float(node, "beta", 0.5F),
                             1,
                             1};
        return true;
    }
    bool is_arithmetic = node_is(node, "Add") || node_is(node, "Sub") || node_is(node, "Mul") ||
                         node_is(node, "Div");
    if (!(is_arithmetic || node_is(node, "Clip")) || !node_is_plain(node) ||
        !(is_arithmetic ? formula_of_arithmetic : formula_of_clip)(formula, node, depth))
        return false;
    formula->nodes++;
    return true;
}

static void set_gate(Node *node, const Formula *formula)
{
    node_set_float(node, "alpha", (float)formula->slope);
    node_set_float(node, "beta", (float)formula->offset);
}

static bool respell_gate(Node *node, const Facts *facts)
{
    Formula formula;
    if (!formula_of_node(&formula, node, 0) || formula.shape == LINE || !is_near(formula.gain, 1) ||
        formula.nodes < 2 || fact_of(facts, formula.x)->rank == 0)
        return false;
    if (formula.shape == GATE) {
        node_become(node, "HardSigmoid", VALUES(formula.x));
        set_gate(node, &formula);
    } else if (node_opset(node) >= HARD_SWISH_OPSET && is_near(formula.slope, 1.0 / 6) &&
               is_near(formula.offset, 0.5)) {
        node_become(node, "HardSwish", VALUES(formula.x));
    } else if (formula.nodes == 2) {
        return false;
    } else {
        Builder builder = builder_before(node);
        Value *gate = BUILD(&builder, "HardSigmoid", formula.x);
        set_gate(producer_of(gate), &formula);
        node_become(node, "Mul", VALUES(formula.x, gate));
    }
    return true;
}

/* What a Max(x, slope x) or a PRelu leaves of the negative values of input `side`. */
static bool read_leak(double *leak, const Node *node, size_t side)
{
    if (read_number(leak, node->inputs[1 - side]))
        return node_is(node, "Max") ? *leak == 0 : side == 0;
    Formula line = formula_of_input(node, 1 - side, 0);
    *leak = line.slope;
    return node_is(node, "Max") && line.shape == LINE && line.x == node->inputs[side] &&
           line.offset == 0 && *leak <= 1;
}

static bool respell_leak(Node *node, const Facts *facts)
{
    if (!(node_is(node, "Max") || node_is(node, "PRelu")) || node->input_count != 2 ||
        !node_is_plain(node))
        return false;
    for (size_t side = 0; side < 2; side++) {
        Value *x = node->inputs[side];
        double leak;
        if (fact_of(facts, x)->rank == 0 || fact_of(facts, x)->element != ELEMENT_FLOAT ||
            !read_leak(&leak, node, side))
            continue;
        node_become(node, leak == 0 ? "Relu" : "LeakyRelu", VALUES(x));
        if (leak != 0)
            node_set_float(node, "alpha", (float)leak);
        return true;
    }
    return false;
}

static bool respell(PassContext *context, const Facts *facts, Node *node)
{
    if (!respell_gate(node, facts) && !respell_leak(node, facts))
        return false;
    pass_report(context, "respelled an activation as %s", pass_node_name(context, node));
    return true;
}

const Pass activations_pass = {
    .name = "activations",
    .summary = "turn a spelled-out HardSwish, HardSigmoid, LeakyRelu or Relu into its operator",
    .rewrite = respell,
};

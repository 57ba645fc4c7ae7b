/*
 * Anchors, strides and Resize scales are whole or half numbers. If every element of a rounded
 * constant lies within half a step of such a lattice, and the lattice is coarser than the step,
 * then only one point of it can have been rounded to each.
 */
#include <math.h>

#include "analysis/flow/quantized.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "passes/handover/rescue/steps.h"

enum { LARGEST_RESTORED = 1 << 22 };

/* Of a step: half, and a little for the rounding of the scale. */
static const double ROUNDING_REACH = 0.501;

typedef struct {
    double spacing, offset;
} Lattice;

static const Lattice lattices[] = {{1, 0}, {1, 0.5}, {0.5, 0}};

static double real_at(const Tensor *integers, size_t index, const Grid *grid)
{
    return (double)(tensor_int(integers, index) - grid->zero_point) * grid->step;
}

static double nearest_point(const Lattice *lattice, double real)
{
    return round((real - lattice->offset) / lattice->spacing) * lattice->spacing + lattice->offset;
}

static bool fits(const Lattice *lattice, const Tensor *integers, const Grid *grid)
{
    if (!(grid->step > 0 && 2 * ROUNDING_REACH * grid->step < lattice->spacing))
        return false;
    for (size_t i = 0; i < integers->count; i++) {
        double real = real_at(integers, i, grid);
        if (fabs(nearest_point(lattice, real) - real) > ROUNDING_REACH * grid->step)
            return false;
    }
    return true;
}

static void restore(PassContext *context, Node *dequantize, const Lattice *lattice,
                    const Grid *grid)
{
    const Tensor *integers = value_fixed_tensor(dequantize->inputs[0]);
    ElementType type = value_fixed_tensor(dequantize->inputs[1])->type;
    Tensor *reals = tensor_new(&context->model->arena, type, integers->rank, integers->dims);
    if (!reals)
        return;
    for (size_t i = 0; i < integers->count; i++)
        tensor_set_real(reals, i, nearest_point(lattice, real_at(integers, i, grid)));
    pass_report(context, "restored %s to the %s numbers that it was rounded from",
                pass_value_name(context, dequantize->inputs[0]),
                lattice == &lattices[0] ? "whole" : "half");
    Value *value = dequantize->outputs[0];
    node_remove(dequantize);
    value_set_initializer(value, reals);
}

static bool serves_only_float_nodes(const FloatPlan *plan, const Value *value)
{
    FOR_EACH_USE(use, value)
        if (!use_wants_exact(plan, use) || float_plan_is_learned(plan, use->node))
            return false;
    return value->uses && !value_is_output(value);
}

/* A constant of one value is the end of its range, and so has lost nothing. */
static bool is_exact(const Tensor *integers, const Grid *grid)
{
    for (size_t i = 0; i < integers->count; i++) {
        double real = real_at(integers, i, grid);
        if (real != 0 && real != real_at(integers, 0, grid))
            return false;
    }
    return true;
}

static void examine(PassContext *context, Node *dequantize, const Tensor *integers)
{
    Grid grid;
    if (!encoding_grid(&grid, operand_encoding(dequantize, 0)) || !isfinite(grid.step) ||
        !element_is_float(value_fixed_tensor(dequantize->inputs[1])->type))
        return;
    for (size_t i = 0; i < COUNT_OF(lattices); i++) {
        if (fits(&lattices[i], integers, &grid)) {
            restore(context, dequantize, &lattices[i], &grid);
            return;
        }
    }
    if (!is_exact(integers, &grid))
        pass_warn(context, "cannot recover %s, which %s reads: each element may be off by %.3g",
                  pass_value_name(context, dequantize->inputs[0]),
                  pass_node_name(context, dequantize->outputs[0]->uses->node), grid.step / 2);
}

void restore_constants(PassContext *context, const FloatPlan *plan)
{
    FOR_EACH_NODE_DEEP(node, context->model->graph) {
        if (!node_is_dequantize(node) || !node_output(node, 0))
            continue;
        const Tensor *integers = value_fixed_tensor(node_input(node, 0));
        if (integers && element_is_integer(integers->type) && element_bits(integers->type) <= 16 &&
            integers->count <= LARGEST_RESTORED && serves_only_float_nodes(plan, node->outputs[0]))
            examine(context, node, integers);
    }
}

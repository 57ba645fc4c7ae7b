/* Determinants, losses, reinterpreted bits and the training operators. */
#include "infer/ops/rules.h"

void infer_det(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    if (shape.has_rank && shape.rank < 2) {
        infer_conflict(in, "needs an input of rank 2 or more, not %zu", shape.rank);
    } else if (shape.has_rank) {
        infer_same_dims(in, 0, -1, 0, -2);
        shape.rank -= 2;
    }
    infer_output(in, 0, infer_element(in, 0), &shape);
}

void infer_loss(Inference *in)
{
    bool is_reduced = !same_string(node_string(in->node, "reduction", "mean"), "none");
    Shape shape = is_reduced ? shape_scalar() : infer_shape(in, 1);
    infer_output(in, 0, infer_element(in, 0), &shape);
    infer_output_like(in, 1, 0);
}

void infer_bit_cast(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    infer_output(in, 0, infer_attribute_element(in, "to", ELEMENT_UNDEFINED), &shape);
}

/* The inputs are two settings, the tensors, their gradients and their state; gradients stay in. */
void infer_optimizer(Inference *in)
{
    enum { SETTINGS = 2 };
    size_t outputs = in->node->output_count;
    if (in->node->input_count < SETTINGS + outputs)
        return;
    size_t tensors = in->node->input_count - SETTINGS - outputs;
    for (size_t i = 0; i < outputs; i++)
        infer_output_like(in, i, SETTINGS + i + (i < tensors ? 0 : tensors));
}

void infer_gradient(Inference *in)
{
    for (size_t i = 0; i < in->node->output_count; i++)
        infer_output_like(in, i, i);
}

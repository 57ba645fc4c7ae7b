/* Operators that keep their input's shape, and some of which also give statistics or a mask. */
#include "infer/ops/rules.h"

void infer_softmax(Inference *in)
{
    const Fact *input = infer_input(in, 0);
    size_t axis;
    if (input->has_rank && in->opset >= 13)
        infer_axis(&axis, in, node_int(in->node, "axis", -1), input->rank);
    infer_output_like(in, 0, 0);
}

void infer_batch_normalization(Inference *in)
{
    enum { SCALE = 1, MEAN = 3, VARIANCE = 4 };
    bool is_per_channel = node_int(in->node, "spatial", 1) && infer_input(in, 0)->rank >= 2;
    for (size_t i = SCALE; is_per_channel && i <= VARIANCE; i++)
        if (infer_input(in, i)->rank == 1)
            infer_same_dims(in, 0, 1, i, 0);
    infer_output_like(in, 0, 0);
    for (size_t i = 1; i < in->node->output_count; i++)
        infer_output_like(in, i, MEAN);
}

/* Also the forms without a mean. Where the two may differ, the result has the scale's type. */
void infer_layer_normalization(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    ElementType scale = infer_element(in, 1);
    infer_output(in, 0, scale, &shape);

    size_t first;
    if (shape.has_rank && infer_axis(&first, in, node_int(in->node, "axis", -1), shape.rank))
        for (size_t axis = first; axis < shape.rank; axis++)
            shape.dims[axis] = infer_number(in, 1);
    for (size_t i = 1; i < in->node->output_count; i++)
        infer_output(in, i, infer_attribute_element(in, "stash_type", ELEMENT_FLOAT), &shape);
}

void infer_dropout(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    bool has_typed_mask = node_is(in->node, "Dropout") && in->opset < 10;
    infer_output_like(in, 0, 0);
    infer_output(in, 1, has_typed_mask ? infer_element(in, 0) : ELEMENT_BOOL, &shape);
}

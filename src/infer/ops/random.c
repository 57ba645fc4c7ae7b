/* Operators that fill a tensor whose type the attribute `dtype` gives. */
#include "infer/ops/rules.h"

void infer_random(Inference *in)
{
    Shape shape = infer_listed_shape(in, NO_INPUT, "shape");
    infer_output(in, 0, infer_attribute_element(in, "dtype", ELEMENT_FLOAT), &shape);
}

void infer_made_like(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    infer_output(in, 0, infer_attribute_element(in, "dtype", infer_element(in, 0)), &shape);
}

void infer_multinomial(Inference *in)
{
    const Expr *samples = infer_number(in, node_int(in->node, "sample_size", 1));
    Shape shape = SHAPE(infer_dim(in, 0, 0), infer_as_size(in, samples));
    infer_output(in, 0, infer_attribute_element(in, "dtype", ELEMENT_INT32), &shape);
}

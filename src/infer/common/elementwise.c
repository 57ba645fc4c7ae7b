/* Operators that keep or broadcast the shapes of their inputs. */
#include "infer/common/arithmetic.h"
#include "infer/common/rules.h"

/* The version from which DequantizeLinear gives the type of its scale. */
enum { OPSET_TYPED_SCALES = 19 };

static void output_retyped(Inference *in, ElementType element)
{
    Shape shape = infer_shape(in, 0);
    infer_output(in, 0, element, &shape);
}

static ElementType element_attribute(Inference *in, const char *name, ElementType fallback)
{
    int64_t element = node_int(in->node, name, ELEMENT_UNDEFINED);
    return element > 0 && element <= INT32_MAX ? (ElementType)element : fallback;
}

void infer_unary(Inference *in)
{
    infer_output_like(in, 0, 0);
    flow_unary(in);
}

void infer_predicate(Inference *in)
{
    output_retyped(in, ELEMENT_BOOL);
}

void infer_identity(Inference *in)
{
    infer_output_fact(in, 0, infer_input(in, 0));
}

void infer_arithmetic(Inference *in)
{
    Shape shape = infer_broadcast_inputs(in);
    infer_output(in, 0, infer_element(in, 0), &shape);
    flow_binary(in);
}

void infer_comparison(Inference *in)
{
    Shape shape = infer_broadcast_inputs(in);
    infer_output(in, 0, ELEMENT_BOOL, &shape);
    flow_binary(in);
}

void infer_where(Inference *in)
{
    Shape shape = infer_broadcast_inputs(in);
    infer_output(in, 0, infer_element(in, 1) ? infer_element(in, 1) : infer_element(in, 2), &shape);
    flow_where(in);
}

static void cast_to(Inference *in, ElementType element)
{
    output_retyped(in, element);
    flow_cast(in, element);
}

void infer_cast(Inference *in)
{
    cast_to(in, element_attribute(in, "to", ELEMENT_UNDEFINED));
}

void infer_cast_like(Inference *in)
{
    cast_to(in, infer_element(in, 1));
}

void infer_quantize_linear(Inference *in)
{
    bool has_zero_point = infer_has_input(in, 2);
    output_retyped(in, has_zero_point ? infer_element(in, 2)
                                      : element_attribute(in, "output_dtype", ELEMENT_UINT8));
}

void infer_dequantize_linear(Inference *in)
{
    bool is_float = !in->node->domain[0] && in->opset < OPSET_TYPED_SCALES;
    ElementType scale = is_float ? ELEMENT_FLOAT : infer_element(in, 1);
    output_retyped(in, element_attribute(in, "output_dtype", scale));
}

void infer_dynamic_quantize_linear(Inference *in)
{
    Shape scalar = shape_scalar();
    output_retyped(in, ELEMENT_UINT8);
    infer_output(in, 1, ELEMENT_FLOAT, &scalar);
    infer_output(in, 2, ELEMENT_UINT8, &scalar);
}

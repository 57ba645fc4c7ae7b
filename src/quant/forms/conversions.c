#include "quant/forms/conversions.h"

#include "ir/edit.h"
#include "ir/names.h"

Encoding encoding_for(Encoding *made, const Builder *builder, Grid grid)
{
    /* The runtime fuses a group only with the constants of its own graph. */
    if (!made->scale || made->scale->graph != builder->graph) {
        made->scale = build_scalar(builder, "scale", ELEMENT_FLOAT, grid.step);
        made->zero_point = build_scalar(builder, "zero_point", grid.type, (double)grid.zero_point);
    }
    return *made;
}

Value *named_value(const Builder *builder, const char *role)
{
    Model *model = builder->graph->model;
    return value_new(builder->graph, fresh_value_name(model, "%s_%s", builder->stem, role));
}

Value *quantize_into(const Builder *builder, Value *real, Encoding encoding)
{
    Value *integers = named_value(builder, "quantized");
    node_set_output(
        build_node(builder, "QuantizeLinear", VALUES(real, encoding.scale, encoding.zero_point)), 0,
        integers);
    return integers;
}

Value *dequantize_into(const Builder *builder, Value *output, Value *integers, Encoding encoding)
{
    if (!output)
        output = named_value(builder, "dequantized");
    Node *node = build_node(builder, "DequantizeLinear",
                            VALUES(integers, encoding.scale, encoding.zero_point));
    node_set_output(node, 0, output);
    return output;
}

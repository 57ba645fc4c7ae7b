#include "quant/weights/tables.h"

#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "ir/query.h"
#include "passes/prepare/prepare.h"
#include "quant/weights/weights.h"

enum { SMALLEST_TABLE = 1 << 14, FEWEST_COLUMNS = 16 };

bool node_reads_table(const Node *node)
{
    const Tensor *table = node_is(node, "Gather") ? value_constant(node_input(node, 0)) : NULL;
    return table && table->type == ELEMENT_FLOAT && table->rank == 2 &&
           table->count >= SMALLEST_TABLE && table->dims[1] >= FEWEST_COLUMNS &&
           node_int(node, "axis", 0) == 0 && value_only_user(node->inputs[0]) == node &&
           node_output(node, 0) && node_opset(node) >= PER_CHANNEL_OPSET && tensor_is_finite(table);
}

static void quantize_table(Node *gather)
{
    Model *model = gather->graph->model;
    Value *stored = gather->inputs[0], *output = gather->outputs[0];
    const Tensor *table = stored->initializer;
    size_t rows = (size_t)table->dims[0], columns = (size_t)table->dims[1];
    Layer layer = {.weight = table,
                   .layout = {.channels = columns, .length = rows, .taps = 1, .columns = columns},
                   .has_scale_axis = true,
                   .groups = 1,
                   .depth = rows};
    RoundedLayer rounded;
    Value *taken = value_new(gather->graph, fresh_value_name(model, "%s_quantized", output->name));
    if (!layer_round(&rounded, &model->arena, &layer, &(Rounding){.per_channel = true}))
        return;

    Builder builder = {gather->graph, node_next(gather), stored->name};
    node_set_input(gather, 0, build_constant(&builder, "quantized", rounded.integers));
    node_set_output(gather, 0, taken);
    Node *dequantize = build_node(&builder, "DequantizeLinear",
                                  VALUES(taken, build_constant(&builder, "scale", rounded.scales)));
    node_set_int(dequantize, "axis", -1);
    node_set_output(dequantize, 0, output);
    if (!value_is_read(stored))
        value_remove(stored);
}

Status write_tables(Model *clone, const Recipe *recipe, Error *error)
{
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        if (node_choice(recipe, node)->reads_table)
            quantize_table(clone->nodes.items[node->id]);
    return model_status(clone, error);
}

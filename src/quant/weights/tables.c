#include "quant/weights/tables.h"

#include <math.h>

#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "ir/query.h"
#include "passes/prepare/prepare.h"
#include "quant/plan/layer.h"

enum { SMALLEST_TABLE = 1 << 14, FEWEST_COLUMNS = 16 };

bool node_reads_table(const Node *node)
{
    const Tensor *table = node_is(node, "Gather") ? value_constant(node_input(node, 0)) : NULL;
    return table && table->type == ELEMENT_FLOAT && table->rank == 2 &&
           table->count >= SMALLEST_TABLE && table->dims[1] >= FEWEST_COLUMNS &&
           node_int(node, "axis", 0) == 0 && value_only_user(node->inputs[0]) == node &&
           node_output(node, 0) && node_opset(node) >= PER_CHANNEL_OPSET && tensor_is_finite(table);
}

static void round_table(int8_t *integers, float *scales, float *row, const Tensor *table)
{
    size_t columns = (size_t)table->dims[1];
    for (size_t first = 0; first < table->count; first += columns) {
        tensor_read_floats(row, table, first, columns);
        for (size_t i = 0; i < columns; i++)
            scales[i] = fmaxf(scales[i], fmaxf(fabsf(row[i]) / INT8_MAX, SMALLEST_SCALE));
    }
    for (size_t first = 0; first < table->count; first += columns) {
        tensor_read_floats(row, table, first, columns);
        for (size_t i = 0; i < columns; i++)
            integers[first + i] = (int8_t)lrintf(row[i] / scales[i]);
    }
    tensor_release(table, 0, table->count);
}

static void quantize_table(Node *gather)
{
    Model *model = gather->graph->model;
    Value *stored = gather->inputs[0], *rows = gather->outputs[0];
    const Tensor *table = stored->initializer;
    Tensor *integers = tensor_new(&model->arena, ELEMENT_INT8, table->rank, table->dims);
    Tensor *scales = tensor_new(&model->arena, ELEMENT_FLOAT, 1, &table->dims[1]);
    float *row = ARENA_ARRAY(&model->arena, float, (size_t)table->dims[1]);
    Value *taken = value_new(gather->graph, fresh_value_name(model, "%s_quantized", rows->name));
    if (model->arena.failed)
        return;
    round_table(tensor_data(integers), tensor_data(scales), row, table);

    Builder builder = {gather->graph, node_next(gather), stored->name};
    node_set_input(gather, 0, build_constant(&builder, "quantized", integers));
    node_set_output(gather, 0, taken);
    Node *dequantize = build_node(&builder, "DequantizeLinear",
                                  VALUES(taken, build_constant(&builder, "scale", scales)));
    node_set_int(dequantize, "axis", -1);
    node_set_output(dequantize, 0, rows);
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

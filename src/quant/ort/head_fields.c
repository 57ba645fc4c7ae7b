#include "quant/ort/head_fields.h"

#include "ir/edit.h"
#include "ir/query.h"
#include "passes/rewrite.h"
#include "quant/ort/head_split.h"
#include "quant/ort/projection.h"
#include "quant/weights/weights.h"

typedef struct {
    const Site *site;
    Layer layer;
    HeadSplit split;
    const Tensor *weight;     /* for the input as its producer makes it */
    Value *map;               /* the input's integers, channels last */
    Value *integers, *floats; /* the input, with a row for each place */
} FieldWriter;

/* Of a weight or of a number for each output. A weight becomes a matrix. */
static Value *field_rows(const FieldWriter *writer, const HeadField *field, const Tensor *all)
{
    const HeadSplit *split = &writer->split;
    if (!all)
        return NULL;
    int64_t dims[] = {(int64_t)(split->anchors * field->width), (int64_t)writer->layer.depth};
    Tensor *rows = tensor_new(&writer->site->model->arena, all->type, MIN(all->rank, 2), dims);
    size_t bytes = all->payload.size / writer->layer.outputs;
    for (size_t anchor = 0; rows && anchor < split->anchors; anchor++)
        memcpy((uint8_t *)tensor_data(rows) + anchor * field->width * bytes,
               all->payload.data + (anchor * split->width + field->first) * bytes,
               field->width * bytes);
    return build_constant(&writer->site->builder, "field", rows);
}

/* `operand` is the layer's weight or its bias, which a DQ makes; or NULL. */
static Value *integer_field_rows(const FieldWriter *writer, const HeadField *field,
                                 const Value *operand)
{
    if (!operand)
        return NULL;
    Node *node = build_like(&writer->site->builder, operand->producer);
    for (size_t i = 0; i < operand->producer->input_count; i++) {
        const Tensor *stored = operand->producer->inputs[i]->initializer;
        if (stored->rank > 0)
            node_set_input(node, i, field_rows(writer, field, stored));
    }
    return build_output(node);
}

static Value *project_field(const FieldWriter *writer, const HeadField *field)
{
    const Site *site = writer->site;
    if (field->is_float)
        return build_projection(&site->builder, writer->floats,
                                field_rows(writer, field, writer->weight),
                                field_rows(writer, field, writer->layer.bias));
    return build_projection(&site->builder, projection_dequantize(site, writer->integers),
                            integer_field_rows(writer, field, site->copy->inputs[1]),
                            integer_field_rows(writer, field, node_input(site->copy, 2)));
}

static Value *build_field(const FieldWriter *writer, const HeadField *field)
{
    const Site *site = writer->site;
    const HeadSplit *split = &writer->split;
    int64_t anchors = (int64_t)split->anchors, width = (int64_t)field->width;
    Value *rows = project_field(writer, field);
    Value *value = split->has_anchor_axis
                       ? projection_unflatten(site, rows, writer->map, INTS(anchors, width))
                       : projection_unflatten(site, rows, writer->map, INTS(width));
    for (const Value *step = split->parted; step != split->whole;) {
        const Node *reader = head_step(step);
        Node *node = build_like(&site->builder, site->model->nodes.items[reader->id]);
        node_set_input(node, 0, value);
        value = build_output(node);
        step = reader->outputs[0];
    }
    return value;
}

static void write_field(const FieldWriter *writer, const HeadField *field)
{
    Value *copy = writer->site->model->values.items[field->value->id];
    if (!field->has_objectness) {
        value_take_over(copy, build_field(writer, field));
        return;
    }
    Value *objectness =
        build_field(writer, &(HeadField){.first = field->first, .width = 1, .is_float = true});
    Value *classes =
        build_field(writer, &(HeadField){.first = field->first + 1, .width = field->width - 1});
    Node *join = value_only_user(copy);
    size_t place = copy->uses->index;
    node_set_input(join, place, classes);
    node_insert_input(join, place, objectness);
}

/* An export of free size reads the shape of the layer's result, which is no longer made. */
static void keep_shape(const FieldWriter *writer)
{
    const Site *site = writer->site;
    FOR_EACH_USE(use, site->node->outputs[0]) {
        if (!node_is(use->node, "Shape"))
            continue;
        Node *reader = site->model->nodes.items[use->node->id];
        Builder builder = builder_before(reader);
        int64_t added[MAX_RANK] = {0,
                                   (int64_t)writer->layer.outputs - (int64_t)writer->layer.depth};
        Value *shape = BUILD(&builder, "Shape", projection_integers(site));
        node_become(reader, "Add",
                    VALUES(shape, build_ints(&builder, "added_channels", added,
                                             writer->layer.weight->rank)));
    }
}

void project_by_fields(const Site *site)
{
    FieldWriter writer = {.site = site};
    if (!projection_writes_floats(&writer.layer, site->recipe, site->node) ||
        !head_split_find(&writer.split, site->recipe, site->node))
        return;
    const Value *input = site->node->inputs[0];
    size_t rank = writer.layer.weight->rank;
    writer.weight = layer_scaled_weight(&site->model->arena, &writer.layer,
                                        recipe_own_factors(site->recipe, input), NULL);
    writer.map = build_channels_last(&site->builder, projection_integers(site), rank);
    writer.integers = projection_flatten(site, writer.map);
    writer.floats = projection_flatten(
        site, build_channels_last(&site->builder, site->model->values.items[input->id], rank));
    for (size_t i = 0; i < writer.split.count; i++)
        write_field(&writer, &writer.split.fields[i]);
    keep_shape(&writer);
    node_remove(site->copy);
}

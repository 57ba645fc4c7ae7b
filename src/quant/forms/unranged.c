#include "quant/forms/unranged.h"

#include "base/memory.h"
#include "ir/edit.h"
#include "quant/forms/dynamic_layers.h"
#include "quant/forms/weights_only.h"

static void remove_unread_initializers(Model *model)
{
    for (size_t id = 0; id < model->values.count; id++) {
        Value *value = model->values.items[id];
        if (!value->is_removed && value->initializer && !value->is_input && !value_is_read(value))
            value_remove(value);
    }
}

Status write_unranged_layers(Model *clone, const Recipe *recipe, Error *error)
{
    DynamicWriter dynamic = {clone, recipe, memory_new(clone->values.count, sizeof(Node *))};
    if (!dynamic.quantizers)
        return fail_memory(error);
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        NodePrecision precision = node_choice(recipe, node)->precision;
        if (precision == PRECISION_WEIGHTS && !clone->arena.failed)
            write_weights_only(clone, recipe, node);
        if (precision == PRECISION_DYNAMIC && !clone->arena.failed)
            write_dynamic_layer(&dynamic, node);
    }
    memory_free(dynamic.quantizers);
    remove_unread_initializers(clone);
    return model_status(clone, error);
}

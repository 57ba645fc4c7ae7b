#include "quant/plan/narrow_heads.h"

#include "ir/query.h"
#include "target/conv_kernels.h"

/* Of the model's weights, and of its work, for all such heads together. */
#define LARGEST_SHARE 0.005

static bool is_narrow_head(const PreparedModel *prepared, const Node *node)
{
    Layer layer;
    return layer_of(&layer, node) && layer.outputs <= OUTPUTS_AT_ONCE &&
           float_plan_is_last_layer(prepared->plan, node);
}

/* Of the layer before it, from whose result on all is float too; or 0. */
static double elements_before(const PreparedModel *prepared, const Node *head)
{
    Layer layer;
    for (const Value *value = head->inputs[0]; value && value->producer;
         value = node_input(value->producer, 0))
        if (layer_of(&layer, value->producer))
            return notes_of(prepared, value->producer)->work / (double)layer.layout.length;
    return 0;
}

static bool can_afford_heads(const PreparedModel *prepared)
{
    double all_weights = 0, weights = 0, work = 0;
    FOR_EACH_PLANNED_NODE(node, prepared) {
        Layer layer;
        if (!layer_of(&layer, node) || notes_of(prepared, node)->is_kept)
            continue;
        all_weights += (double)layer.weight->count;
        if (is_narrow_head(prepared, node)) {
            weights += (double)layer.weight->count;
            double read = notes_of(prepared, node)->work / (double)layer.outputs;
            work += OUTPUTS_AT_ONCE * MAX(read, elements_before(prepared, node));
        }
    }
    return weights <= LARGEST_SHARE * all_weights && work <= LARGEST_SHARE * prepared->work;
}

bool is_cheap_narrow_head(const Recipe *recipe, const Node *node)
{
    return recipe->options->target->mixes_precisions &&
           takes_step(recipe->options, STEP_FLOAT_ENDS) && is_narrow_head(recipe->prepared, node) &&
           can_afford_heads(recipe->prepared);
}

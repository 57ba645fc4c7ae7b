#include "quant/plan/narrow_heads.h"

/* A float kernel makes so many at once, so fewer take as long. */
enum { MOST_OUTPUTS = 16 };

/* Of the model's weights, and of its work, for all such heads together. */
#define LARGEST_SHARE 0.005

static bool is_narrow_head(const PreparedModel *prepared, const Node *node)
{
    Layer layer;
    return layer_of(&layer, node) && layer.outputs <= MOST_OUTPUTS &&
           float_plan_is_last_layer(prepared->plan, node);
}

static bool can_afford_heads(const PreparedModel *prepared)
{
    double all_weights = 0, weights = 0, work = 0;
    FOR_EACH_PLANNED_NODE(node, prepared) {
        Layer layer;
        if (!layer_of(&layer, node))
            continue;
        all_weights += (double)layer.weight->count;
        if (is_narrow_head(prepared, node)) {
            weights += (double)layer.weight->count;
            work += notes_of(prepared, node)->work / (double)layer.outputs * MOST_OUTPUTS;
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

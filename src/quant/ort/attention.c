#include "quant/ort/attention.h"

#include "quant/ort/kernels.h"
#include "quant/ort/projection.h"

/* Reshapes, Transposes and Splits between a layer and the product. */
enum { MOST_MOVES = 6 };

static bool is_float_product(const PreparedModel *prepared, const Node *node)
{
    return notes_of(prepared, node)->kind == KIND_PRODUCT && !notes_of(prepared, node)->is_forced &&
           !node->inputs[0]->initializer;
}

static bool reaches_product(const PreparedModel *prepared, const Value *value, size_t moves)
{
    FOR_EACH_USE(use, value) {
        const Node *reader = use->node;
        if (is_float_product(prepared, reader))
            return true;
        if (notes_of(prepared, reader)->kind != KIND_MOVER || use->index != 0 || moves == 0)
            continue;
        for (size_t i = 0; i < reader->output_count; i++)
            if (reader->outputs[i] && reaches_product(prepared, reader->outputs[i], moves - 1))
                return true;
    }
    return false;
}

bool feeds_attention(const Recipe *recipe, const Node *node)
{
    Layer layer;
    return fits_kernels(recipe) && projection_of(&layer, node) &&
           reaches_product(recipe->prepared, node->outputs[0], MOST_MOVES);
}

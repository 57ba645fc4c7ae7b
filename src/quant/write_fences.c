#include "analysis/quantized.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "quant/writer.h"

/* ONNX Runtime itself quantizes these when it finds them between a DQ and a Q, and badly. */
static bool attracts_integers(const Recipe *recipe, const Node *node)
{
    if (node_choice(recipe, node)->reads_integers ||
        !recipe_writes_integer(recipe, node->inputs[0]))
        return false;
    const NodeNotes *notes = notes_of(recipe->subject, node);
    if (notes->kind == KIND_LAYER)
        return !node_is(node, "MatMul");
    return node_is(node, "AveragePool") || node_is_odd_resize(node) ||
           (notes->is_kept && kernel_for(node_float_op(node)));
}

void write_fences(Writer *writer, const Node *node)
{
    if (!node_input(node, 0))
        return;
    Node *twin = twin_node(writer, node);
    Builder builder = builder_before(twin);
    /* A Sum of one input does nothing, but the runtime neither removes it nor looks through it. */
    if (attracts_integers(writer->recipe, node))
        node_set_input(twin, 0, BUILD(&builder, "Sum", twin->inputs[0]));
}

/* RNN, GRU and LSTM. */
#include "infer/ops/rules.h"

void infer_recurrent(Inference *in)
{
    enum { RECURRENCE = 2, INITIAL_STATE = 5, INITIAL_CELL = 6 };
    Shape input = infer_ranked(in, 0, 3);
    if (!input.has_rank)
        return;
    bool is_batch_first = node_int(in->node, "layout", 0);
    const Expr *steps = input.dims[is_batch_first], *batch = input.dims[!is_batch_first];
    /* A state is not broadcast, so one that tracing stored pins the batch. */
    for (size_t state = INITIAL_STATE; state <= INITIAL_CELL; state++)
        if (infer_shape(in, state).rank == input.rank)
            batch = infer_same_dims(in, 0, !is_batch_first, state, !is_batch_first);
    bool runs_both_ways = same_string(node_string(in->node, "direction", ""), "bidirectional");
    const Expr *directions = infer_number(in, runs_both_ways ? 2 : 1);
    /* The quantized form stores its weights transposed. */
    int64_t hidden_axis = node_has_trait(in->node, OP_QUANTIZED) ? 1 : 2;
    const Expr *hidden = node_attribute(in->node, "hidden_size")
                             ? infer_attribute_size(in, "hidden_size")
                             : infer_dim(in, RECURRENCE, hidden_axis);

    Shape all = is_batch_first ? SHAPE(batch, steps, directions, hidden)
                               : SHAPE(steps, directions, batch, hidden);
    Shape last =
        is_batch_first ? SHAPE(batch, directions, hidden) : SHAPE(directions, batch, hidden);
    infer_output(in, 0, infer_element(in, 0), &all);
    infer_output(in, 1, infer_element(in, 0), &last);
    infer_output(in, 2, infer_element(in, 0), &last);
}

/*
 * Where it knows the sizes, ONNX Runtime joins a MatMul and the Add after it into a Gemm. With a
 * float bias, that has no integer kernel. It leaves a Sum alone.
 */
#include "ir/edit.h"
#include "ir/query.h"
#include "quant/ort/rewrites.h"

void keep_bias_apart(const Site *site)
{
    if (!node_is(site->node, "MatMul") || !node_choice(site->recipe, site->node)->reads_integers)
        return;
    const Fact *result = fact_of(site->facts, site->node->outputs[0]);
    Node *reader = value_only_user(site->twin->outputs[0]);
    bool is_joined = (result->has_rank && result->rank == 2) || fact_static_count(NULL, result);
    if (is_joined && node_is(reader, "Add"))
        node_set_operator(reader, "", "Sum");
}

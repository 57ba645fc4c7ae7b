#include "quant/ort/bias.h"

#include "ir/edit.h"
#include "ir/query.h"

void keep_bias_apart(const Site *site)
{
    if (!node_is(site->node, "MatMul") || !reads_integers(site->recipe, site->node))
        return;
    const Fact *result = fact_of(site->facts, site->node->outputs[0]);
    Node *reader = value_only_user(site->copy->outputs[0]);
    bool is_joined = (result->has_rank && result->rank == 2) || fact_static_count(NULL, result);
    if (is_joined && node_is(reader, "Add"))
        node_set_operator(reader, "", "Sum");
}

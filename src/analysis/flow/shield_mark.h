/* How an If that only hides nodes from a quantizer is told from the model's own. */
#ifndef ANALYSIS_FLOW_SHIELD_MARK_H
#define ANALYSIS_FLOW_SHIELD_MARK_H

#include "ir/attribute.h"
#include "ir/query.h"

/* The name of its then branch: other tools rename nodes, but leave graphs' names alone. */
#define SHIELD_MARK "onnx_preflight_shield"

/* Accepts NULL. */
static inline bool node_is_shield(const Node *node)
{
    const Graph *branch = node_is(node, "If") ? node_graph(node, "then_branch") : NULL;
    return branch && same_string(branch->name, SHIELD_MARK);
}

/* Whether it lies inside a shield, at any depth. */
static inline bool node_is_shielded(const Node *node)
{
    for (const Node *owner = node->graph->owner; owner; owner = owner->graph->owner)
        if (node_is_shield(owner))
            return true;
    return false;
}

#endif

/* A Cast that loses nothing has no effect on the Cast that follows it. */
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"

/* An integer that is too large for its target wraps, but a float does not. */
static bool can_skip(ElementType from, ElementType between, ElementType to)
{
    bool narrows_a_float = element_is_float(between) && !element_is_float(from) &&
                           element_is_integer(to) && from != to &&
                           !element_widens_exactly(from, to);
    return element_widens_exactly(from, between) && element_is_numeric(to) && !narrows_a_float;
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    ElementType to = fact_of(facts, node->outputs[0])->element;
    if (node_is(node, "CastLike") && element_is_numeric(to)) {
        pass_report(context, "made a Cast of %s", pass_node_name(context, node));
        node_become(node, "Cast", VALUES(node_input(node, 0)));
        node_set_int(node, "to", to);
        return true;
    }
    Node *first = node_feeder(node, 0);
    if (!node_is(node, "Cast") || !node_is(first, "Cast") ||
        !can_skip(fact_of(facts, first->inputs[0])->element,
                  fact_of(facts, node->inputs[0])->element, to))
        return false;
    pass_report(context, "merged %s into %s", pass_node_name(context, first),
                pass_node_name(context, node));
    node_repoint(node, 0, first->inputs[0]);
    return true;
}

const Pass cast_chains_pass = {
    .name = "cast-chains",
    .summary = "merge a lossless Cast into the next, and resolve CastLike",
    .rewrite = rewrite,
};

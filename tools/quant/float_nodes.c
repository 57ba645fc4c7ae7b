/* Of the nodes that stayed float, those that a user can do something about get a line. */
#include "base/printable.h"
#include "tools/quant/summary.h"

enum { LONGEST_NAME = 48 };

#define OVERRULE "--quantize NAME overrules that"

/* Below this share of the multiply-adds, overruling a choice gains nothing. */
static const double least_share = 0.02;

static const struct {
    const char *advice;
    bool needs_share; /* it is a sound choice, which matters only if it holds much of the work */
} remedies[FLOAT_REASON_COUNT] = {
    [FLOAT_DATA_DEPENDENT] = {OVERRULE, true},
    [FLOAT_DECODE] = {OVERRULE, true},
    [FLOAT_MASK] = {OVERRULE, true},
    [FLOAT_FEEDS_LOG] = {OVERRULE, true},
    [FLOAT_NORM] = {OVERRULE, true},
    [FLOAT_DIVISOR] = {OVERRULE, true},
    [FLOAT_IN_SUBGRAPH] = {"quantize the model from before --shield, if it has one", true},
    [FLOAT_NO_WEIGHTS] = {"export its weights as float32 initializers", true},
    [FLOAT_LEFT_WEIGHTS] = {"export it with the weights on the right", true},
    [FLOAT_NOT_RUNNABLE] = {"export it with standard operators; onnx-lint names the others", true},
    [FLOAT_NON_FINITE_WEIGHT] = {"repair the weights, and export it again", false},
    [FLOAT_UNSEEN] = {"give samples that reach it", false},
    [FLOAT_BLANK] = {"give samples from the middle of a stream", false},
    [FLOAT_RECOVERED] = {"a lower --min-fidelity keeps more on integers", false},
    [FLOAT_UNBOUNDED] = {"give --data, so that its range is measured", true},
    [FLOAT_KEPT] = {"", false},
};

typedef struct {
    const FloatNode *heaviest;
    size_t nodes;
    double share;
} Group;

static void group_add(Group *group, const FloatNode *node)
{
    if (!group->heaviest || node->share > group->heaviest->share)
        group->heaviest = node;
    group->nodes++;
    group->share += node->share;
}

static void say_group(Text *text, const Group *group, const char *advice)
{
    text_append_shortened(text, group->heaviest->op_type, LONGEST_NAME);
    text_append(text, " '");
    text_append_shortened(text, group->heaviest->node, LONGEST_NAME);
    text_printf(text, "' %s", float_reason_text(group->heaviest->reason));
    if (group->nodes > 1)
        text_printf(text, " (and %zu more)", group->nodes - 1);
    text_append(text, "\n");
    summary_begin_line(text, "");
    text_printf(text, "  %.0f%% of the multiply-adds%s%s\n", 100 * group->share,
                advice[0] ? "; " : "", advice);
}

void summary_float_nodes(Text *text, const FloatNodeList *nodes)
{
    Group groups[FLOAT_REASON_COUNT] = {0};
    for (size_t i = 0; i < nodes->count; i++)
        group_add(&groups[nodes->items[i].reason], &nodes->items[i]);
    size_t folded = nodes->count;
    for (size_t reason = 0; reason < FLOAT_REASON_COUNT; reason++) {
        const Group *group = &groups[reason];
        if (group->nodes == 0 || !remedies[reason].advice ||
            (remedies[reason].needs_share && group->share < least_share))
            continue;
        summary_begin_line(text, folded == nodes->count ? "in float" : "");
        say_group(text, group, remedies[reason].advice);
        folded -= group->nodes;
    }
    if (folded == 0)
        return;
    summary_begin_line(text, folded == nodes->count ? "in float" : "");
    text_printf(text, "%zu%s node%s, best left so; --report or --format json says why\n", folded,
                folded == nodes->count ? "" : " other", plural(folded));
}

/*
 * Which channels of a graph can be scaled without changing what it computes.
 *
 * A channel group is one output channel of a Conv, followed through activations, pools, Concat,
 * Split and residual Adds to the layers that read it. Those can undo any factor in their weights.
 */
#ifndef QUANT_PLAN_CHANNEL_GROUPS_H
#define QUANT_PLAN_CHANNEL_GROUPS_H

#include "quant/plan/recipe.h"

typedef struct {
    bool is_pinned; /* something reads it that cannot undo a factor */
    bool is_gated;  /* it passes a SiLU, whose Sigmoid then needs a Mul to undo the factor */
    bool is_entry;  /* the factor needs a node on floats */
    double size;    /* elements, where its Conv makes it */
    double cost;    /* elements that the Muls of its gates would work on */
    float reach;    /* the largest magnitude worth keeping */
    float ceiling;  /* of a Relu6 that it passes, which must not cut into that reach; or 0 */
} ChannelGroup;

/* The groups of a value's channels. */
typedef struct {
    size_t *items; /* NULL when it has none */
    size_t count;
} ChannelMap;

typedef struct {
    VECTOR(ChannelGroup) all;
    VECTOR(size_t) joined; /* sets of groups that an Add made one; ask the leader */
    ChannelMap *maps;      /* by value id */
    ChannelMap *entries;   /* by value id: of a float value that only a new node could scale */
} ChannelGroups;

/* The groups whose factors the value has where it is rounded. */
static inline ChannelMap scaled_map(const ChannelGroups *groups, const Value *value)
{
    return groups->entries[value->id].items ? groups->entries[value->id] : groups->maps[value->id];
}

/* The groups whose factors the value has as that node reads it. */
static inline ChannelMap map_as_read(const ChannelGroups *groups, const Recipe *recipe,
                                     const Node *node, const Value *value)
{
    if (!value)
        return (ChannelMap){0};
    return reads_integers(recipe, node) ? scaled_map(groups, value) : groups->maps[value->id];
}

/* Leaves `reach` at 0. False when the arena fails. */
bool channel_groups_trace(ChannelGroups *groups, Arena *arena, const Recipe *recipe);

#endif

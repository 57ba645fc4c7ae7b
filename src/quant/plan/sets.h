/* Disjoint sets of indices. Each entry of `parents` starts as its own index. */
#ifndef QUANT_PLAN_SETS_H
#define QUANT_PLAN_SETS_H

#include <stddef.h>

static inline size_t set_leader(size_t *parents, size_t index)
{
    while (parents[index] != index) {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    return index;
}

static inline void sets_unite(size_t *parents, size_t a, size_t b)
{
    size_t leader = set_leader(parents, a);
    parents[set_leader(parents, b)] = leader;
}

#endif

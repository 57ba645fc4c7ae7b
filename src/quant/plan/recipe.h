/* Every choice about a prepared model, as tables beside its graph. A form writes them out. */
#ifndef QUANT_PLAN_RECIPE_H
#define QUANT_PLAN_RECIPE_H

#include "quant/plan/range.h"
#include "quant/prepared.h"

typedef struct {
    NodePrecision precision;
    FloatReason reason;   /* why it computes in float, if it does */
    bool writes_integers; /* it is static, and its outputs go only to a Q */
    bool reads_table;     /* a Gather whose table becomes int8 */
    const Value *skip;    /* of a residual Add: the one input that it reads through a DQ */
} NodeChoice;

typedef struct {
    bool is_blank; /* it follows from what the samples left at 0, so its range is not known */
    bool is_quantized;
    Grid grid;
    size_t leader; /* the id of the value that stands for all which share its scale */

    const float *factors; /* by which each channel is stored larger, or NULL */
    size_t channels;
    bool is_smoothed; /* the factors come from a node of its own, for integer readers only */
} ValueChoice;

typedef struct Recipe {
    Arena arena;
    const PreparedModel *prepared;
    const QuantOptions *options;
    const NodePrecision *limits; /* as recipe_make got them */
    NodeChoice *nodes;           /* by id */
    ValueChoice *values;         /* by id */
} Recipe;

/* `limits` has, by node id, the coarsest precision that recovery allows; it may be NULL. */
Status recipe_make(Recipe *recipe, const PreparedModel *prepared, const NodePrecision *limits,
                   Error *error);
void recipe_free(Recipe *recipe);

static inline NodeChoice *node_choice(const Recipe *recipe, const Node *node)
{
    return &recipe->nodes[node->id];
}

static inline ValueChoice *value_choice(const Recipe *recipe, const Value *value)
{
    return &recipe->values[value->id];
}

/* Whether all its activations come through a DQ. */
static inline bool reads_integers(const Recipe *recipe, const Node *node)
{
    return node_choice(recipe, node)->precision == PRECISION_STATIC;
}

typedef void PlanStep(void *user, size_t index);

/* Spreads steps that allocate nothing over the planners. Leaves a lack of memory in its arena. */
void recipe_for_each(Recipe *recipe, size_t count, PlanStep *step, void *user);

/* An accelerator falls back to the CPU for a float node, so all that can be integer is. */
bool wants_whole_graph(const Recipe *recipe);
/* Whether calibration counted any value of it. */
bool value_is_seen(const Recipe *recipe, const Value *value);
/* In one run, by calibration's count, which also holds for free sizes and the turns of a loop. */
double value_elements(const Recipe *recipe, const Value *value);

bool recipe_reads_integer(const Recipe *recipe, const Node *node, size_t index);
/* Whether a node of its own graph reads it through a DQ. */
bool has_static_reader(const Recipe *recipe, const Value *value);
/* Whether an integer node makes it, so that no float version of it exists. */
bool recipe_writes_integer(const Recipe *recipe, const Value *value);
/* Whether an integer node of its own graph makes one of its activations. */
bool follows_integers(const Recipe *recipe, const Node *node);
/* The factors of the value as its producer makes it, or NULL. */
const float *recipe_own_factors(const Recipe *recipe, const Value *value);

#endif

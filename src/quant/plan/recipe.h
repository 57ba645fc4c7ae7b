/*
 * Every choice about a subject, as tables beside its graph. The steps fill them in the order in
 * which they are declared here, and only the last one makes a model.
 */
#ifndef QUANT_PLAN_RECIPE_H
#define QUANT_PLAN_RECIPE_H

#include "quant/plan/range.h"
#include "quant/subject.h"

typedef struct {
    Hold hold;
    bool reads_integers;  /* all its activations come through a DQ */
    bool writes_integers; /* and its outputs go only to a Q */
    bool reads_table;     /* a Gather whose table becomes int8 */
    const Value *skip;    /* of a residual Add: the one input that it reads through a DQ */
} NodeChoice;

typedef struct {
    bool is_quantized;
    Scale scale;
    size_t leader; /* the id of the value that stands for all which share its scale */

    const float *factors; /* by which each channel is stored larger, or NULL */
    size_t channels;
    bool is_smoothed; /* the factors come from a node of its own, for integer readers only */
} ValueChoice;

typedef struct {
    Arena arena;
    const Subject *subject;
    const QuantOptions *options;
    NodeChoice *nodes;   /* by id */
    ValueChoice *values; /* by id */
} Recipe;

/* A gate's constant undoes the factors before a SiLU's Sigmoid, so each is this over a byte. */
enum { GATE_LEVELS = 255 };

/* `spared` has, by node id, the layers that recovery returns to float; it may be NULL. */
Status recipe_make(Recipe *recipe, const Subject *subject, const bool *spared, Error *error);
void recipe_free(Recipe *recipe);

/* These leave a lack of memory in the recipe's arena. */
void recipe_place(Recipe *recipe, const bool *spared);
void recipe_equalize(Recipe *recipe);
void recipe_choose_scales(Recipe *recipe);

/* In the form that the options ask for. Free the model whether or not this succeeds. */
Status recipe_write(Model **model, const Recipe *recipe, Error *error);
/* Its main part: puts Q, DQ and integer weights into a clone of the subject's model. */
void recipe_write_qdq(Model *clone, const Recipe *recipe);

static inline NodeChoice *node_choice(const Recipe *recipe, const Node *node)
{
    return &recipe->nodes[node->id];
}

static inline ValueChoice *value_choice(const Recipe *recipe, const Value *value)
{
    return &recipe->values[value->id];
}

bool recipe_reads_integer(const Recipe *recipe, const Node *node, size_t index);
/* Whether an integer node makes it, so that no float version of it exists. */
bool recipe_writes_integer(const Recipe *recipe, const Value *value);
/* The factors of the value as its producer makes it, or NULL. */
const float *recipe_own_factors(const Recipe *recipe, const Value *value);

/*
 * How often a gate's constant is repeated along the last axis of `value`. The integer Mul works
 * channels-last, and is slow when it starts anew at every position.
 */
int64_t gate_repeats(const Recipe *recipe, const Value *value, size_t channels);
/* Covers the inputs on which a rounded Sigmoid is neither 0 nor 1. */
Scale gate_input_scale(const QuantOptions *options);

#endif

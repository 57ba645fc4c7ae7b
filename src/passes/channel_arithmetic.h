/* A Mul, Div, Add or Sub whose constant has one number for each channel, or one for all. */
#ifndef PASSES_CHANNEL_ARITHMETIC_H
#define PASSES_CHANNEL_ARITHMETIC_H

#include "ir/model.h"

typedef struct {
    const Node *node;
    const Tensor *constant;
    size_t operand; /* the index of its other input */
    bool scales;    /* or else it shifts */
} Arithmetic;

/* Where the channels of that operand lie. */
typedef struct {
    size_t rank, axis, count;
} ChannelPlace;

/* Accepts NULL. False unless the node multiplies or divides by a constant, or adds or takes one. */
bool arithmetic_of(Arithmetic *arithmetic, const Node *node);

/*
 * The factor or the addend for each channel. NULL if the constant varies along another axis, or is
 * a mask, which would swamp whatever it were folded into.
 */
double *arithmetic_by_channel(Arena *arena, const Arithmetic *arithmetic, ChannelPlace channels);

#endif

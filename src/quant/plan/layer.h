/* What a node can become on integers, and the shape of one that has weights. */
#ifndef QUANT_PLAN_LAYER_H
#define QUANT_PLAN_LAYER_H

#include "quant/calibrate/statistics.h"
#include "quant/plan/activation.h"
#include "target/saturation.h"

/* Of a weight or an activation. The product of two is still a normal float. */
#define SMALLEST_SCALE 1e-15F
/* Of the error of rounding to a step of 1. */
#define ROUNDING_VARIANCE (1.0 / 12)

/* Batch, channels, height and width. */
enum { MAP_RANK = 4 };

typedef enum {
    KIND_NONE,
    KIND_LAYER,      /* multiplies an activation by stored float32 weights */
    KIND_RECURRENT,  /* an LSTM, a GRU or an RNN with two such weights */
    KIND_PRODUCT,    /* multiplies two computed matrices */
    KIND_MOVER,      /* picks among the elements of one input, so it keeps that one's scale */
    KIND_JOIN,       /* Concat */
    KIND_ARITHMETIC, /* ONNX Runtime has an integer kernel for it, or can drop it */
    KIND_OTHER,      /* only an accelerator runs it on integers */
} NodeKind;

NodeKind node_kind(const Node *node, const Activations *activations);
/* Whether that input is one that an integer form of the node reads as an activation. */
bool node_reads_activation(const Node *node, size_t index);
/* A layer whose weights are integers, or pass a Q and a DQ as after quantization-aware training. */
bool node_was_quantized(const Node *node);

/* A weight as sums of products: a row of `layout.length` terms for each output channel. */
typedef struct {
    const Tensor *weight;
    const Tensor *bias; /* float32 with an element for each output; NULL if there is none such */
    bool takes_bias;    /* it has that one, or could be given one */
    WeightLayout layout;
    bool is_transposed;     /* a ConvTranspose */
    bool has_scale_axis;    /* whether a scale for each channel can be written */
    size_t outputs;         /* channels of the result */
    size_t groups, depth;   /* each row reads the `depth` input channels of its group */
    ChannelAxis input_axis; /* AXIS_NONE when the terms cannot be told by input channel */
} Layer;

/* False unless the node is of KIND_LAYER. */
bool layer_of(Layer *layer, const Node *node);

/* A recurrent node's weight on its input (1) or its state (2): a row for each direction and gate.
 */
bool recurrent_layer_of(Layer *layer, const Node *node, size_t index);
/* Whether it multiplies matrices, stored or not, in float or on integers. */
bool node_is_layer(const Node *node);

/* Accepts NULL, for a bias that is absent. */
bool tensor_is_finite(const Tensor *tensor);

/* Where a row's terms lie in the weight. They run over the taps, and within each over the depth. */
typedef struct {
    size_t first, stride;
} RowPlace;

RowPlace layer_row(const Layer *layer, size_t row);

static inline size_t term_index(RowPlace row, size_t tap, size_t input)
{
    return row.first + tap + input * row.stride;
}

/* In the tensor's order. NULL when the arena fails. */
float *layer_weights(Arena *arena, const Layer *layer);

static inline float factor_at(const float *factors, size_t channel)
{
    return factors ? factors[channel] : 1;
}

static inline size_t layer_first_input(const Layer *layer, size_t row)
{
    return row / (layer->layout.channels / layer->groups) * layer->depth;
}

#endif

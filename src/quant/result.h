/* What a quantization made, as data. No string is printable yet unless it says so. */
#ifndef QUANT_RESULT_H
#define QUANT_RESULT_H

#include "analysis/flow/float_reason.h"
#include "compare/latency.h"
#include "compare/verdict.h"
#include "passes/device/integer_ports.h"
#include "quant/options.h"

typedef struct {
    const char *node, *op_type;
    FloatReason reason;
    double share; /* of the multiply-adds */
} FloatNode;

enum { PROFILE_BINS = 64 };

/* An activation that passes through integers. */
typedef struct {
    const char *name;
    double least, greatest; /* seen in calibration */
    double low, high;       /* the chosen range */
    double scale;           /* the step */
    int32_t zero_point;
    double decibels;             /* signal to the noise of rounding and clipping it alone */
    float profile[PROFILE_BINS]; /* the share of values in even bins from least to greatest */
} QuantizedTensor;

/* One of recovery's candidates. */
typedef struct {
    size_t float_layers;
    double fidelity; /* on the samples that steered the search, which flatter it */
    uint64_t bytes;
    double integer_share;
    bool is_chosen;
} TradeRow;

typedef VECTOR(TradeRow) TradeTable;
typedef VECTOR(FloatNode) FloatNodeList;
typedef VECTOR(QuantizedTensor) QuantizedTensorList;

typedef struct {
    Arena arena;
    Model *model; /* the quantized one */
    QuantOptions options;
    uint64_t float_bytes, quantized_bytes;
    size_t repairs;
    size_t calibration_samples;
    bool ran_on_noise; /* to look for overflows, for want of samples */

    size_t layers, integer_layers;              /* weighted nodes */
    double integer_share;                       /* of their multiply-adds */
    size_t dynamic_layers, weights_only_layers; /* among the integer ones */
    size_t equalized_layers;
    IntegerPorts ports;          /* with integer_io */
    FloatNodeList float_nodes;   /* in the order of running */
    QuantizedTensorList tensors; /* likewise, if they were asked for */

    bool is_verified;
    bool is_held_out;   /* whether `fidelity` rests on samples that calibration did not see */
    bool is_other_data; /* than the saved statistics came from, so that is not known */
    bool is_partly_run; /* only the part before an operator that cannot run here was compared */
    Fidelity fidelity;
    Verdict verdict;
    double first_fidelity;   /* before any layer was returned to float */
    size_t recovered_layers; /* how many were */
    TradeTable trade;        /* empty without a recovery */
    size_t steering_samples;
    Latency latency;

    StringList warnings; /* printable */
} QuantResult;

void quant_warn(QuantResult *result, const char *format, ...) PRINTF_LIKE(2);

/* Accepts a zeroed result. */
void quant_result_free(QuantResult *result);

#endif

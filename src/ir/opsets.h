/* The versions of ONNX's own domain that matter in more than one place. */
#ifndef IR_OPSETS_H
#define IR_OPSETS_H

enum {
    PER_CHANNEL_OPSET = 13,      /* Q and DQ take a scale for each channel */
    ONE_AXIS_SOFTMAX_OPSET = 13, /* before it, Softmax flattens the axes from `axis` on */
};

#endif

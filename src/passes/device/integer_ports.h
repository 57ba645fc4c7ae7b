/* Inputs and outputs that are integers, with their scales recorded in the metadata. */
#ifndef PASSES_DEVICE_INTEGER_PORTS_H
#define PASSES_DEVICE_INTEGER_PORTS_H

#include "analysis/flow/quantized.h"
#include "base/json.h"

/* {"version": 1, "ports": {NAME: {"type", "scale", "zero_point"}}} */
#define PORTS_METADATA_KEY "onnx_preflight.ports"

typedef struct {
    const char *name;
    bool is_input;
    Grid grid;
} IntegerPort;

typedef VECTOR(IntegerPort) IntegerPorts;

/*
 * Takes the Q from behind each float input and the DQ from before each float output, which keep
 * their names. A float port that has none is refused, with its node. The list lives in the arena.
 */
Status model_expose_integers(IntegerPorts *ports, Arena *arena, Model *model, Error *error);

/* Puts them back as the metadata says, so that the model can be fed and read as its original. */
Status model_restore_floats(Model *model, Error *error);

/* Spells the Cast of an input's 8-bit pixels as a DQ, which an accelerator without floats takes. */
void model_dequantize_pixels(Model *model);

/* Adds a member for each port to `object`. */
void json_add_ports(Json *json, json_t *object, const IntegerPorts *ports);

#endif

/* A model as messages, and the streaming of their bytes. */
#ifndef IO_STORE_H
#define IO_STORE_H

#include "base/output.h"
#include "io/writer.h"

/* Set `model`, prepare it, and free the writer's arena at the end. */
typedef struct {
    const Model *model;
    Writer writer;
    Onnx__ModelProto *proto;
    VECTOR(StoredTensor) large; /* those that belong in a side file */
} Store;

Status store_prepare(Store *store, Error *error);
void store_write_weights(Store *store, Output *side_file);
/* `location` is the name of the side file, or NULL to keep every tensor inside. */
Status store_write_graph(Store *store, Output *file, const char *location, Error *error);

#endif

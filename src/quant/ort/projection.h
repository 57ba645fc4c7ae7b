/* No integer Conv writes floats, but a Gemm does, and a Conv with one tap is a Gemm. */
#ifndef QUANT_ORT_PROJECTION_H
#define QUANT_ORT_PROJECTION_H

#include "quant/ort/site.h"

/* False unless the node is a Conv that is worth writing as a Gemm. */
bool projection_of(Layer *layer, const Node *node);
/* The same, for one that reads integers and writes floats. */
bool projection_writes_floats(Layer *layer, const Recipe *recipe, const Node *node);
/* Whether it only parts the channels into anchors and what each predicts. Accepts NULL. */
bool reshape_parts_channels(size_t *anchors, const Facts *facts, const Node *node);

/* The site's input, before its DQ. */
Value *projection_integers(const Site *site);
/* `map` has its channels last. The result has a row for each place. */
Value *projection_flatten(const Site *site, Value *map);
/* With the scale of the site's input. */
Value *projection_dequantize(const Site *site, Value *rows);
/* The weight has a row for each output. `bias` may be NULL. */
Value *build_projection(const Builder *builder, Value *rows, Value *weight, Value *bias);
/* Gives the rows the batch of `map`, then these axes of channels, then the sides of `map`. */
Value *projection_unflatten(const Site *site, Value *rows, Value *map, const int64_t *channels,
                            size_t count);

void project_by_gemm(const Site *site);

#endif

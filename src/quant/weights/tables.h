/* Embedding tables, which are often half of a language model's bytes. */
#ifndef QUANT_WEIGHTS_TABLES_H
#define QUANT_WEIGHTS_TABLES_H

#include "ir/model.h"

/* Whether it is a Gather of rows from a large, finite float32 matrix that nothing else reads. */
bool node_reads_table(const Node *node);

/* Stores the table as int8 with a scale for each column, and dequantizes only the rows taken. */
void quantize_table(Node *gather);

#endif

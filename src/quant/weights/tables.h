/* Embedding tables, which are often half of a language model's bytes. */
#ifndef QUANT_WEIGHTS_TABLES_H
#define QUANT_WEIGHTS_TABLES_H

#include "quant/plan/recipe.h"

/* Whether it is a Gather of rows from a large, finite float32 matrix that nothing else reads. */
bool node_reads_table(const Node *node);

/* Stores each chosen table as int8, a scale a column, and dequantizes only the rows taken. */
Status write_tables(Model *clone, const Recipe *recipe, Error *error);

#endif

/* The nodes that apply and undo the factors of equalized channels, where no weight can. */
#ifndef QUANT_FORMS_QDQ_FACTORS_H
#define QUANT_FORMS_QDQ_FACTORS_H

#include "quant/forms/qdq_writer.h"

/* `operand` holds `value` without its factors. */
Value *multiply_by_factors(Writer *writer, const Builder *builder, const Value *value,
                           Value *operand);
/* These undo any factors: of a value that a float activation reads, and of a Sigmoid's input. */
void restore_for_activation(Writer *writer, const Builder *builder, const Value *value);
void write_gate(Writer *writer, const Node *sigmoid);

/* Renames a value that has factors, and records them. */
void mark_if_scaled(Writer *writer, const Value *value);

#endif

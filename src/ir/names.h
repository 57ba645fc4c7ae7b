/* New names, which no graph or function of the model has ever used. */
#ifndef IR_NAMES_H
#define IR_NAMES_H

#include "ir/model.h"

/* The formatted name itself if it is free, otherwise with a number added. It is then taken. */
const char *fresh_value_name(Model *model, const char *format, ...) PRINTF_LIKE(2);
const char *fresh_node_name(Model *model, const char *format, ...) PRINTF_LIKE(2);

/* How the editing functions report a name that came into use. */
void names_note(Model *model, Table *names, const char *name);

#endif

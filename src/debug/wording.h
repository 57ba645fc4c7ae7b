/* Telling whether two error messages say the same, although names, numbers and paths differ. */
#ifndef DEBUG_WORDING_H
#define DEBUG_WORDING_H

#include "ir/model.h"

/* Whether they agree but for numbers, paths and the names of `model`'s nodes and values. */
bool messages_agree(const char *a, const char *b, const Model *model);

/* Appends the message with each path cut down to its file's name. */
void text_append_without_paths(Text *text, const char *message);

/* Appends an error of the runtime's without the folder and the signature of the C++ that raised it.
 */
void text_append_runtime_words(Text *text, const char *message);

#endif

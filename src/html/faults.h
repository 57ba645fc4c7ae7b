/* What lint has to say about a model that was measured. */
#ifndef HTML_FAULTS_H
#define HTML_FAULTS_H

#include "html/page.h"
#include "ir/model.h"

/*
 * Lints the model, and if that finds warnings or errors, adds a section with those. Findings that
 * need a `preface` are background, and start closed; it may be NULL.
 */
Status page_add_faults(Page *page, const Model *model, const char *heading, const char *preface,
                       Error *error);

#endif

/* The diagram of a finding, as SVG inside a page. */
#ifndef HTML_FIGURE_H
#define HTML_FIGURE_H

#include "html/page.h"
#include "lint/lint.h"

/* Where it cannot be drawn, the page says why. Only memory fails it. */
Status page_add_diagram(Page *page, const Model *model, const Facts *facts, const Finding *finding,
                        Error *error);

#endif

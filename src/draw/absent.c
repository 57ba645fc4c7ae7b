#include "draw/graphviz.h"

Status graphviz_render(Text *picture, const Diagram *diagram, const char *format, Error *error)
{
    (void)picture, (void)diagram, (void)format;
    error_set(error, STATUS_UNSUPPORTED, "this build cannot draw: it was made without Graphviz");
    return error_hint(error, "install Graphviz (Debian: libgraphviz-dev) and configure again");
}

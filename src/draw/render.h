/* A diagram as the bytes of a file. */
#ifndef DRAW_RENDER_H
#define DRAW_RENDER_H

#include "draw/diagram.h"

typedef enum { PICTURE_DOT, PICTURE_SVG, PICTURE_PNG, PICTURE_PDF } PictureFormat;

/* By the extension. */
Status picture_format_of(PictureFormat *format, const char *path, Error *error);

/*
 * Appends the picture. DOT is not laid out, so it may be of any size; otherwise a diagram that
 * would take too long is refused as STATUS_UNSUPPORTED, as is any in a build without Graphviz.
 * Graphviz has global state: call this from one thread only.
 */
Status diagram_render(Text *picture, const Diagram *diagram, PictureFormat format, Error *error);

#endif

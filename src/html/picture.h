/* One of the user's pictures, or its empty frame, with what the models found in it. */
#ifndef HTML_PICTURE_H
#define HTML_PICTURE_H

#include "html/page.h"
#include "html/reports.h"

typedef struct {
    const Dataset *dataset;
    const char *path; /* NULL if the sample has no such picture */
    Rectangle place;
    double width, height; /* within the frame */
    const char *base64;   /* NULL for an empty frame */
} Backdrop;

/* It holds the image only if the options allow that. */
Status backdrop_load(Backdrop *backdrop, Arena *arena, const ReportOptions *options, size_t sample,
                     size_t picture, Error *error);

void page_add_backdrop(Page *page, const Backdrop *backdrop);
/* Side by side, coloured by whether the other model found them too. */
void page_add_detections(Page *page, const Backdrop *backdrop, const PictureDetections *found,
                         const char *const names[SIDES]);
void page_add_detection_legend(Page *page, double threshold);

#endif

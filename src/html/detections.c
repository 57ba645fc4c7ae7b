#include <math.h>
#include <nettle/base64.h>

#include "base/path.h"
#include "data/image/resize.h"
#include "html/measures.h"

enum {
    MOST_PICTURES = 4,
    VIEW_WIDTH = 480, /* an image is fitted into this frame, whose shape report.css repeats */
    VIEW_HEIGHT = 400,
    JPEG_QUALITY = 80,
    LABEL_HEIGHT = 16,
    LABEL_WIDTH = 150,
    COLOURS = 6,
};

/* An image, ready to be drawn on. */
typedef struct {
    const Dataset *dataset;
    Rectangle place;
    double width, height; /* within the frame */
    const char *base64;   /* NULL for an empty frame */
} Backdrop;

static Status encode_image(const char **base64, Arena *arena, const Image *image, Error *error)
{
    Image small = *image;
    size_t longer = MAX(image->width, image->height);
    if (longer > VIEW_WIDTH)
        TRY(image_resize(&small, arena, image, MAX(image->width * VIEW_WIDTH / longer, 1),
                         MAX(image->height * VIEW_WIDTH / longer, 1), error));
    Text jpeg = {0};
    Status status = image_encode_jpeg(&jpeg, &small, JPEG_QUALITY, error);
    char *text = ARENA_ARRAY(arena, char, BASE64_ENCODE_RAW_LENGTH(jpeg.length) + 1);
    if (status == STATUS_OK && text)
        base64_encode_raw(text, jpeg.length, (const uint8_t *)jpeg.data);
    text_free(&jpeg);
    *base64 = text;
    return status == STATUS_OK ? arena_status(arena, error) : status;
}

static void add_detection(Page *page, const Backdrop *backdrop, const Detection *detection)
{
    Point corners[BOX_CORNERS];
    box_corners(corners, &detection->box);
    double left = backdrop->width;
    double top = backdrop->height;
    text_printf(&page->body, "<g class='class%u'><polygon points='",
                (unsigned)detection->class_index % COLOURS);
    for (size_t i = 0; i < BOX_CORNERS; i++) {
        double x = (corners[i].x - backdrop->place.left) / backdrop->place.width * backdrop->width;
        double y = (corners[i].y - backdrop->place.top) / backdrop->place.height * backdrop->height;
        text_printf(&page->body, "%.1f,%.1f ", isfinite(x) ? x : 0, isfinite(y) ? y : 0);
        left = fmin(left, x);
        top = fmin(top, y);
    }
    text_printf(&page->body, "'/><text x='%.0f' y='%.0f'>",
                fmax(fmin(left, backdrop->width - LABEL_WIDTH), 2), fmax(top - 4, LABEL_HEIGHT));
    const char *name = dataset_class_name(backdrop->dataset, (size_t)detection->class_index);
    page_add(page, "{} {}</text></g>\n",
             name ? page_name(page, name) : page_format(page, "class %d", detection->class_index),
             page_format(page, "%.2f", detection->score));
}

static void add_side(Page *page, const Backdrop *backdrop, const char *name,
                     const DetectionList *detections)
{
    const char *caption =
        page_format(page, "%s: %zu object%s", name, detections->count, plural(detections->count));
    text_printf(&page->body, "<figure><svg viewBox='0 0 %.0f %.0f' role='img' ", backdrop->width,
                backdrop->height);
    page_add(page, "aria-label='{}'>\n", caption);
    if (backdrop->base64)
        text_printf(&page->body,
                    "<image width='100%%' height='100%%' preserveAspectRatio='none' "
                    "href='data:image/jpeg;base64,%s'/>\n",
                    backdrop->base64);
    else
        page_add(page, "<rect class='frame' width='100%' height='100%'/>\n");
    for (size_t i = detections->count; i > 0; i--) /* the best on top */
        add_detection(page, backdrop, &detections->items[i - 1]);
    page_add(page, "</svg><figcaption>{}</figcaption></figure>\n", caption);
}

static Status add_pair(Page *page, Arena *arena, const ReportOptions *options,
                       const PictureDetections *found, const char *const names[2], Error *error)
{
    Dataset *dataset = options->dataset;
    Sample sample;
    TRY(dataset_load(&sample, arena, dataset, found->sample, error));
    if (found->picture >= sample.pictures.count)
        return STATUS_OK;
    const Picture *picture = &sample.pictures.items[found->picture];
    double width = (double)picture->image.width;
    double height = (double)picture->image.height;
    double zoom = fmin(VIEW_WIDTH / width, VIEW_HEIGHT / height);
    Backdrop backdrop = {dataset, picture->place, ceil(zoom * width), ceil(zoom * height), NULL};
    if (options->shows_images)
        TRY(encode_image(&backdrop.base64, arena, &picture->image, error));

    page_add(page, "<div class='pair'>\n<p class='aside'><code>{}</code></p>\n",
             options->shows_images ? page_name(page, path_base(picture->path))
                                   : page_format(page, "sample %zu", found->sample + 1));
    add_side(page, &backdrop, names[0], &found->reference);
    add_side(page, &backdrop, names[1], &found->candidate);
    page_add(page, "</div>\n");
    return STATUS_OK;
}

Status page_add_detections(Page *page, const ReportOptions *options, const Fidelity *fidelity,
                           const char *reference_name, const char *candidate_name, Error *error)
{
    Dataset *dataset = options->dataset;
    if (!dataset || !dataset_has_images(dataset) || fidelity->pictures.count == 0)
        return STATUS_OK;
    page_add(page, "<section id='detections'>\n<h2>Detections</h2>\n");
    if (!options->shows_images)
        page_add(page, "<p class='aside'>Your pictures and their names are left out, so that this "
                       "page can be passed on. To see them, add <code>--images</code>.</p>\n");
    page_add(page,
             "<p>The first images in which either model finds an object, with a score of "
             "at least {}.</p>\n<div class='pairs'>\n",
             page_format(page, "%.2f", CONFIDENT_SCORE));
    const char *const names[] = {reference_name, candidate_name};
    size_t shown = 0;
    for (size_t i = 0; i < fidelity->pictures.count && shown < MOST_PICTURES; i++) {
        const PictureDetections *found = &fidelity->pictures.items[i];
        if (found->reference.count + found->candidate.count == 0)
            continue;
        Arena arena = {0};
        Status status = add_pair(page, &arena, options, found, names, error);
        arena_free(&arena);
        TRY(status);
        shown++;
    }
    page_add(page, "</div>\n");
    if (shown == 0)
        page_add(page, "<p>There is no such image.</p>\n");
    page_add(page, "</section>\n");
    return STATUS_OK;
}

#include "html/picture.h"

#include <math.h>
#include <nettle/base64.h>

#include "compare/metrics/counterparts.h"
#include "data/image/resize.h"

enum {
    VIEW_WIDTH = 480, /* an image is fitted into this frame, whose shape report.css repeats */
    VIEW_HEIGHT = 400,
    JPEG_QUALITY = 80,
    LABEL_HEIGHT = 22,
    LABEL_WIDTH = 150,
    MOST_LABELS = 6, /* more would hide the picture */
};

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

Status backdrop_load(Backdrop *backdrop, Arena *arena, const ReportOptions *options, size_t sample,
                     size_t picture, Error *error)
{
    *backdrop = (Backdrop){0};
    Sample loaded;
    TRY(dataset_load(&loaded, arena, options->dataset, sample, error));
    if (picture >= loaded.pictures.count)
        return STATUS_OK;
    const Picture *shown = &loaded.pictures.items[picture];
    double width = (double)shown->image.width, height = (double)shown->image.height;
    double zoom = fmin(VIEW_WIDTH / width, VIEW_HEIGHT / height);
    *backdrop = (Backdrop){options->dataset,   shown->path,         shown->place,
                           ceil(zoom * width), ceil(zoom * height), NULL};
    return options->shows_images ? encode_image(&backdrop->base64, arena, &shown->image, error)
                                 : STATUS_OK;
}

static void open_figure(Page *page, const Backdrop *backdrop, const char *label)
{
    text_printf(&page->body, "<figure><svg viewBox='0 0 %.0f %.0f' role='img' ", backdrop->width,
                backdrop->height);
    page_add(page, "aria-label='{}'>\n", label);
    if (backdrop->base64)
        text_printf(&page->body,
                    "<image width='100%%' height='100%%' preserveAspectRatio='none' "
                    "href='data:image/jpeg;base64,%s'/>\n",
                    backdrop->base64);
    else
        page_add(page, "<rect class='frame' width='100%' height='100%'/>\n");
}

void page_add_backdrop(Page *page, const Backdrop *backdrop)
{
    open_figure(page, backdrop, "The sample");
    page_add(page, "</svg></figure>\n");
}

typedef VECTOR(Point) LabelPlaces;

static const char *label_of(Page *page, const Backdrop *backdrop, const Detection *detection)
{
    const char *name = dataset_class_name(backdrop->dataset, (size_t)detection->class_index);
    return page_format(page, "%s %.2f",
                       name ? page_name(page, name)
                            : page_format(page, "class %d", detection->class_index),
                       detection->score);
}

static void place_corners(Point corners[BOX_CORNERS], const Backdrop *backdrop, const Box *box)
{
    box_corners(corners, box);
    for (size_t i = 0; i < BOX_CORNERS; i++) {
        double x = (corners[i].x - backdrop->place.left) / backdrop->place.width * backdrop->width;
        double y = (corners[i].y - backdrop->place.top) / backdrop->place.height * backdrop->height;
        corners[i].x = isfinite(x) ? (float)x : 0;
        corners[i].y = isfinite(y) ? (float)y : 0;
    }
}

static void add_box(Page *page, const Backdrop *backdrop, const Detection *object, const char *fate)
{
    Point corners[BOX_CORNERS];
    place_corners(corners, backdrop, &object->box);
    page_add(page, "<polygon class='{}' points='", fate);
    for (size_t i = 0; i < BOX_CORNERS; i++)
        text_printf(&page->body, "%.1f,%.1f ", corners[i].x, corners[i].y);
    page_add(page, "'><title>{}</title></polygon>\n", label_of(page, backdrop, object));
}

/* Unless it would cover one that is there already. */
static void add_label(Page *page, LabelPlaces *taken, const Backdrop *backdrop,
                      const Detection *object, const char *fate)
{
    Point corners[BOX_CORNERS];
    place_corners(corners, backdrop, &object->box);
    double left = backdrop->width - LABEL_WIDTH, top = backdrop->height;
    for (size_t i = 0; i < BOX_CORNERS; i++) {
        left = fmin(left, corners[i].x);
        top = fmin(top, corners[i].y);
    }
    Point at = {(float)fmax(left, 2), (float)fmax(top - 4, LABEL_HEIGHT)};
    for (size_t i = 0; i < taken->count; i++)
        if (fabsf(taken->items[i].x - at.x) < LABEL_WIDTH &&
            fabsf(taken->items[i].y - at.y) < LABEL_HEIGHT)
            return;
    VECTOR_PUSH(&page->arena, taken, at);
    text_printf(&page->body, "<text class='%s' x='%.0f' y='%.0f'>", fate, at.x, at.y);
    page_add(page, "{}</text>\n", label_of(page, backdrop, object));
}

/* The objects that differ are the first to get labels. */
static void add_side(Page *page, const Backdrop *backdrop, const char *name,
                     const DetectionList *objects, const bool *is_kept, const char *otherwise)
{
    size_t changed = 0;
    for (size_t i = 0; i < objects->count; i++)
        changed += !is_kept[i];
    const char *caption =
        page_format(page, "%s: %zu object%s%s", name, objects->count, plural(objects->count),
                    changed > 0 ? page_format(page, ", %zu %s", changed, otherwise) : "");
    open_figure(page, backdrop, caption);
    for (size_t i = 0; i < objects->count; i++)
        add_box(page, backdrop, &objects->items[i], is_kept[i] ? "kept" : otherwise);
    LabelPlaces taken = {0};
    for (size_t i = 0; i < objects->count && taken.count < MOST_LABELS; i++)
        if (!is_kept[i])
            add_label(page, &taken, backdrop, &objects->items[i], otherwise);
    for (size_t i = 0; i < objects->count && taken.count < MOST_LABELS; i++)
        if (is_kept[i])
            add_label(page, &taken, backdrop, &objects->items[i], "kept");
    page_add(page, "</svg><figcaption>{}</figcaption></figure>\n", caption);
}

void page_add_detections(Page *page, const Backdrop *backdrop, const PictureDetections *found,
                         const char *const names[SIDES])
{
    Counterparts pairs = counterparts_find(&page->arena, found->reference, found->candidate);
    bool *is_kept = ARENA_ARRAY(&page->arena, bool, found->reference.count);
    if (!pairs.items || !is_kept)
        return;
    for (size_t i = 0; i < found->reference.count; i++)
        is_kept[i] = pairs.items[i] != NULL;
    add_side(page, backdrop, names[REFERENCE], &found->reference, is_kept, "lost");
    add_side(page, backdrop, names[CANDIDATE], &found->candidate, pairs.is_taken, "new");
}

void page_add_detection_legend(Page *page, double threshold)
{
    page_add(page,
             "<p class='legend'><span class='box kept'>found by both</span> "
             "<span class='box lost'>lost: only the original finds it</span> "
             "<span class='box new'>new: the original does not find it</span> "
             "Objects count from a score of {}.</p>\n",
             page_format(page, "%.2f", threshold));
}

/* The samples on which the candidate does worst. */
#include <stdlib.h>

#include "base/path.h"
#include "html/measures.h"
#include "html/picture.h"

enum { MOST_PICTURES = 4, MOST_LISTED = 8 };

typedef struct {
    Page *page;
    const ReportOptions *options;
    const Fidelity *fidelity;
    const char *const *names; /* of the sides */
    VECTOR(SampleScore) ranked;
} Gallery;

static int worst_first(const void *left, const void *right)
{
    const SampleScore *a = left, *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->sample > b->sample) - (a->sample < b->sample);
}

static const char *sample_title(const Gallery *gallery, size_t sample, const char *path)
{
    return gallery->options->shows_images ? page_name(gallery->page, path_base(path))
                                          : page_format(gallery->page, "sample %zu", sample + 1);
}

/* Without detections, the picture is shown once. */
static Status add_picture(const Gallery *gallery, const SampleScore *score,
                          const PictureDetections *found, Error *error)
{
    Page *page = gallery->page;
    Arena arena = {0};
    Backdrop backdrop;
    Status status = backdrop_load(&backdrop, &arena, gallery->options, score->sample,
                                  found ? found->picture : 0, error);
    if (status == STATUS_OK && backdrop.path) {
        page_add(page, "<div class='{}'>\n<p class='aside'><b>{}</b> <code>{}</code></p>\n",
                 found ? "pair" : "single", page_format(page, "%.3f", score->value),
                 sample_title(gallery, score->sample, backdrop.path));
        if (found)
            page_add_detections(page, &backdrop, found, gallery->names);
        else
            page_add_backdrop(page, &backdrop);
        page_add(page, "</div>\n");
    }
    arena_free(&arena);
    return status;
}

static Status add_detections(const Gallery *gallery, Error *error)
{
    const Fidelity *fidelity = gallery->fidelity;
    page_add_detection_legend(gallery->page, fidelity->threshold);
    page_add(gallery->page, "<div class='pairs'>\n");
    size_t shown = 0;
    for (size_t i = 0; i < gallery->ranked.count && shown < MOST_PICTURES; i++) {
        const SampleScore *score = &gallery->ranked.items[i];
        for (size_t k = 0; k < fidelity->pictures.count && shown < MOST_PICTURES; k++) {
            const PictureDetections *found = &fidelity->pictures.items[k];
            if (found->sample == score->sample &&
                found->reference.count + found->candidate.count > 0) {
                TRY(add_picture(gallery, score, found, error));
                shown++;
            }
        }
    }
    page_add(gallery->page, "</div>\n");
    if (shown == 0)
        page_add(gallery->page, "<p>Neither model finds an object.</p>\n");
    return STATUS_OK;
}

static Status add_pictures(const Gallery *gallery, Error *error)
{
    page_add(gallery->page, "<div class='singles'>\n");
    for (size_t i = 0; i < MIN(gallery->ranked.count, MOST_PICTURES); i++)
        TRY(add_picture(gallery, &gallery->ranked.items[i], NULL, error));
    page_add(gallery->page, "</div>\n");
    return STATUS_OK;
}

static void add_list(const Gallery *gallery)
{
    Page *page = gallery->page;
    page_add(page, "<table class='evidence'>\n");
    for (size_t i = 0; i < MIN(gallery->ranked.count, MOST_LISTED); i++) {
        const SampleScore *score = &gallery->ranked.items[i];
        page_add(page, "<tr><td><b>{}</b></td><td>{}</td></tr>\n",
                 page_format(page, "%.3f", score->value),
                 sample_title(gallery, score->sample, score->name));
    }
    page_add(page, "</table>\n");
}

Status page_add_worst_samples(Page *page, const ReportOptions *options, const Fidelity *fidelity,
                              const char *const names[SIDES], Error *error)
{
    Gallery gallery = {page, options, fidelity, names, {0}};
    for (size_t i = 0; i < fidelity->by_sample.count; i++)
        VECTOR_PUSH(&page->arena, &gallery.ranked, fidelity->by_sample.items[i]);
    if (gallery.ranked.count == 0 || !options->dataset || dataset_is_random(options->dataset))
        return STATUS_OK;
    qsort(gallery.ranked.items, gallery.ranked.count, sizeof(SampleScore), worst_first);

    bool has_images = dataset_has_images(options->dataset);
    page_add(page, "<section id='samples'>\n<h2>The worst samples</h2>\n"
                   "<p>Each with its own fidelity, the lowest first.</p>\n");
    if (!options->shows_images)
        page_add(page,
                 "<p class='aside'>{} are left out, so that this page can be passed on. To see "
                 "them, add <code>--images</code>.</p>\n",
                 has_images ? "Your pictures and their names" : "Their names");
    bool shows_objects = has_images && fidelity->pictures.count > 0;
    while (!shows_objects && gallery.ranked.count > 0 &&
           gallery.ranked.items[gallery.ranked.count - 1].value >= 1)
        gallery.ranked.count--;
    if (shows_objects)
        TRY(add_detections(&gallery, error));
    else if (gallery.ranked.count == 0)
        page_add(page, "<p>None is below 1.</p>\n");
    else if (has_images && options->shows_images)
        TRY(add_pictures(&gallery, error));
    else
        add_list(&gallery);
    page_add(page, "</section>\n");
    return STATUS_OK;
}

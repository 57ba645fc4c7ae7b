/* What numbers a dataset makes of pixels, and how that was decided. */
#ifndef DATA_PIXELS_H
#define DATA_PIXELS_H

#include "data/dataset.h"

/* Metadata under this key, whose value is its version, marks a recorded preprocessing as a guess.
 */
#define GUESSED_PREPROCESSING_KEY "onnx_preflight.preprocessing_guessed"
#define GUESSED_PREPROCESSING_VERSION "1"

/* The part of ImageOptions that no shape reveals. */
typedef struct {
    ChannelOrder channels;
    double scale;
    ChannelValues mean, std;
} PixelForm;

typedef VECTOR(PixelForm) PixelFormList;

typedef enum {
    PIXELS_GIVEN,
    PIXELS_FROM_METADATA,
    PIXELS_ASSUMED, /* and not yet tried */
    PIXELS_FOUND,
    PIXELS_GUESSED,
} PixelOrigin;

typedef struct {
    PixelForm form;
    PixelOrigin origin;
    /* Of a guess, the others that stay plausible. Of a given form, one that seems far better. */
    PixelFormList rivals;
    bool is_confirmed;   /* the metadata says the same as the options */
    bool has_open_order; /* it has three channels, and no option names their order */
    bool is_grey, is_float, is_planar;
    const char *input; /* its name */
} Pixels;

/* Of the first input that takes images, or NULL. Others of its kind follow it. */
const Pixels *dataset_pixels(const Dataset *dataset);
/* Samples are loaded in that form until the next call. NULL returns to the dataset's own. */
void dataset_try_pixels(Dataset *dataset, const PixelForm *form);
/* The first form becomes its own: found if it is the only one, and otherwise guessed. */
Status dataset_settle_pixels(Dataset *dataset, PixelFormList forms, Error *error);
/* Keeps the given form, with this as its rival. */
Status dataset_doubt_pixels(Dataset *dataset, const PixelForm *rival, Error *error);
/* A printable warning if that was done; otherwise NULL. Accepts a NULL dataset. */
const char *dataset_pixel_doubt(Arena *arena, const Dataset *dataset);

PixelForm pixel_form_of(const ImageOptions *options);
void pixel_form_apply(ImageOptions *options, const PixelForm *form);
/* The options that ask for it, whatever a preset would fill in. Equal for equal forms. */
const char *pixel_form_options(Arena *arena, const PixelForm *form);
bool pixel_forms_equal(const PixelForm *a, const PixelForm *b);
/* The same, for the other order of channels. */
PixelForm pixel_form_swapped(PixelForm form);
/* Whether they are equal but for that order. */
bool pixel_forms_normalize_alike(const PixelForm *a, const PixelForm *b);

/* "given", "metadata", "assumed", "found" or "guessed". */
const char *pixel_origin_name(PixelOrigin origin);

#endif

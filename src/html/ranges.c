#include <math.h>
#include <stdlib.h>

#include "html/measures.h"

enum { MOST_HISTOGRAMS = 6, WIDTH = 320, HEIGHT = 100, DECADES = 6 };

/* Where a value lies in a histogram that spans all that was seen and all that was chosen. */
static double position_of(const QuantizedTensor *tensor, double value)
{
    double first = fmin(tensor->least, tensor->low);
    double span = fmax(tensor->greatest, tensor->high) - first;
    return span > 0 && isfinite(span) ? WIDTH * (value - first) / span : 0;
}

/* On a logarithmic scale, since the rare values are the ones that decide the range. */
static void add_bins(Page *page, const QuantizedTensor *tensor)
{
    double start = position_of(tensor, tensor->least);
    double width = fmax(position_of(tensor, tensor->greatest) - start, 1) / PROFILE_BINS;
    text_printf(&page->body, "<path class='bar' d='M%.1f %d", start, HEIGHT);
    for (size_t i = 0; i < PROFILE_BINS; i++) {
        double share = tensor->profile[i];
        double height = share > 0 ? fmax(HEIGHT * (1 + log10(share) / DECADES), 2) : 0;
        text_printf(&page->body, "V%.1fh%.2f", HEIGHT - height, width);
    }
    text_printf(&page->body, "V%dz'/>\n", HEIGHT);
}

static const char *span_text(Page *page, double low, double high)
{
    return page_format(page, "%.3g to %.3g", low, high);
}

static void add_histogram(Page *page, const QuantizedTensor *tensor)
{
    double low = position_of(tensor, tensor->low);
    double high = position_of(tensor, tensor->high);
    const char *name = page_name(page, tensor->name);
    page_add(page,
             "<figure class='histogram'>\n<figcaption><b>{}</b> <code>{}</code></figcaption>\n",
             page_decibels(page, tensor->decibels), name);
    text_printf(&page->body, "<svg viewBox='-2 0 %d %d' role='img' ", WIDTH + 4, HEIGHT);
    page_add(page, "aria-label='Histogram of {}'>\n", name);
    text_printf(&page->body, "<rect class='chosen' x='%.1f' width='%.1f' height='%d'/>\n", low,
                fmax(high - low, 0), HEIGHT);
    add_bins(page, tensor);
    text_printf(&page->body, "<path class='limit' d='M%.1f 0v%dM%.1f 0v%d'/>\n</svg>\n", low,
                HEIGHT, high, HEIGHT);
    page_add(page, "<p class='aside'>Seen {}, chosen {}</p>\n</figure>\n",
             span_text(page, tensor->least, tensor->greatest),
             span_text(page, tensor->low, tensor->high));
}

static int worst_first(const void *left, const void *right)
{
    const QuantizedTensor *a = *(const QuantizedTensor *const *)left;
    const QuantizedTensor *b = *(const QuantizedTensor *const *)right;
    if (a->decibels != b->decibels)
        return a->decibels < b->decibels ? -1 : 1;
    return (a > b) - (a < b);
}

static void add_row(Page *page, const QuantizedTensor *tensor)
{
    page_add(page, "<tr><td class='name'>{}</td>", page_name(page, tensor->name));
    page_add_number_cell(page, tensor->decibels, page_decibels(page, tensor->decibels));
    page_add_number_cell(page, tensor->greatest - tensor->least,
                         span_text(page, tensor->least, tensor->greatest));
    page_add_number_cell(page, tensor->high - tensor->low,
                         span_text(page, tensor->low, tensor->high));
    page_add_number_cell(page, tensor->scale, page_format(page, "%.3g", tensor->scale));
    page_add(page, "</tr>\n");
}

void page_add_ranges(Page *page, const QuantizedTensorList *tensors)
{
    const QuantizedTensor **sorted =
        ARENA_ARRAY(&page->arena, const QuantizedTensor *, tensors->count);
    if (!sorted || tensors->count == 0)
        return;
    for (size_t i = 0; i < tensors->count; i++)
        sorted[i] = &tensors->items[i];
    qsort((void *)sorted, tensors->count, sizeof *sorted, worst_first);

    page_add(page, "<section id='ranges'>\n<h2>Ranges</h2>\n<p>The tensors that lose most by their "
                   "own rounding.</p>\n<p class='legend'>"
                   "<span class='sound'>the values seen, on a logarithmic scale</span> "
                   "<span class='band'>the chosen range; values outside it are clipped</span></p>\n"
                   "<div class='histograms'>\n");
    for (size_t i = 0; i < MIN(tensors->count, MOST_HISTOGRAMS); i++)
        add_histogram(page, sorted[i]);
    page_add(page, "</div>\n");
    page_open_table(page, "Quantized tensors", "Tensor|#Signal to noise|#Seen|#Chosen|#Step");
    for (size_t i = 0; i < MIN(tensors->count, MOST_TABLE_ROWS); i++)
        add_row(page, sorted[i]);
    page_close_table(page, tensors->count);
    page_add(page, "</section>\n");
}

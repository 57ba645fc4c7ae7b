#include <math.h>

#include "html/measures.h"

/* The chart's height in dB. Above it, an error no longer matters. */
enum { BEST_SHOWN = 60, GRID_STEP = 20, POOR = 10 };

static void add_tensor_error_cells(Page *page, const TensorError *measured)
{
    double decibels = tensor_error_decibels(measured);
    page_add_number_cell(page, decibels, page_decibels(page, decibels));
    page_add_number_cell(page, measured->largest, page_format(page, "%.3g", measured->largest));
}

void page_add_outputs(Page *page, const Fidelity *fidelity)
{
    if (fidelity->parts.count == 0)
        return;
    page_add(page, "<section id='outputs'>\n<h2>Error at the outputs</h2>\n");
    page_open_table(page, "Error at the outputs",
                    "Output|Part|#Signal to noise|#Largest difference");
    for (size_t i = 0; i < MIN(fidelity->parts.count, MOST_TABLE_ROWS); i++) {
        const PartError *part = &fidelity->parts.items[i];
        page_add(page, "<tr><td class='name'>{}</td><td>{}</td>", page_name(page, part->output),
                 part->part[0] ? part->part : "all");
        add_tensor_error_cells(page, &part->error);
        page_add(page, "</tr>\n");
    }
    page_close_table(page, fidelity->parts.count);
    page_add(page, "</section>\n");
}

static void add_bar(Page *page, const LayerError *layer, size_t place, bool is_named)
{
    double decibels = layer->passed_on;
    double height = fmin(fmax(decibels, 1), BEST_SHOWN);
    const char *kind = is_named || decibels < POOR ? "bar poor" : "bar";
    text_printf(&page->body, "<rect class='%s' x='%zu.1' width='0.8' y='%.1f' height='%.1f'>", kind,
                place, BEST_SHOWN - height, height);
    page_add(page, "<title>{}: {}</title></rect>\n", page_name(page, layer->tensor),
             page_decibels(page, decibels));
}

static void add_decay_band(Page *page, const LayerComparison *comparison)
{
    const Decay *decay = &comparison->decay;
    text_printf(&page->body, "<rect class='chosen' x='%td' width='%td' height='%d'/>\n",
                decay->start - comparison->layers.items, decay->end - decay->start + 1, BEST_SHOWN);
}

static void add_chart(Page *page, const LayerComparison *comparison)
{
    size_t count = MIN(comparison->layers.count, MOST_TABLE_ROWS);
    page_add(page, "<figure class='chart'>\n<div class='scale' aria-hidden='true'>");
    for (int level = BEST_SHOWN; level >= 0; level -= GRID_STEP)
        text_printf(&page->body, "<span>%d dB</span>", level);
    text_printf(&page->body,
                "</div>\n<svg viewBox='0 0 %zu %d' preserveAspectRatio='none' role='img' "
                "aria-label='Signal to noise of each layer; the table has the numbers'>\n",
                count, BEST_SHOWN);
    for (int level = 0; level <= BEST_SHOWN; level += GRID_STEP)
        text_printf(&page->body, "<path class='grid' d='M0 %dH%zu'/>\n", level, count);
    if (comparison->decay.steps > 0)
        add_decay_band(page, comparison);
    for (size_t i = 0; i < count; i++) {
        const LayerError *layer = &comparison->layers.items[i];
        add_bar(page, layer, i, layer == comparison->jump || layer == comparison->decay.large);
    }
    page_add(page,
             "</svg>\n<figcaption class='legend'>What each layer passes on, {}. Higher is better. "
             "<span class='sound'>usual</span> "
             "<span class='poor'>a jump, or a large error: under {}</span>",
             count < comparison->layers.count ? page_format(page, "for the first %zu", count)
                                              : "from the first to the last",
             page_format(page, "%d dB", POOR));
    if (comparison->decay.steps > 0)
        page_add(page, " <span class='band'>where it builds up</span>");
    page_add(page, "</figcaption>\n</figure>\n");
}

static void add_row(Page *page, const LayerError *layer, size_t place)
{
    page_add(page, "<tr>");
    page_add_number_cell(page, (double)place, page_format(page, "%zu", place));
    page_add(page, "<td class='name'>{} {}</td><td>{}</td>", page_name(page, layer->tensor),
             layer->part, page_name(page, layer->op_type));
    add_tensor_error_cells(page, &layer->error);
    bool has_drop = isfinite(layer->drop) && layer->drop > 0;
    page_add_number_cell(page, has_drop ? layer->drop : 0,
                         has_drop ? page_decibels(page, layer->drop) : "");
    page_add(page, "</tr>\n");
}

static void add_place(Page *page, const char *words, const LayerError *layer)
{
    page_add(page, "{} at {} <code>{}</code>, with {}.", words, page_name(page, layer->op_type),
             page_name(page, layer->node), page_decibels(page, layer->passed_on));
}

static void add_decay(Page *page, const Decay *decay)
{
    page_add(page,
             "<p>The error builds up gradually to a ruinous level, in {} steps across the shaded "
             "stretch.</p>\n<ul>\n",
             page_format(page, "%zu", decay->steps));
    for (size_t i = 0; i < DECAY_LANDMARKS; i++) {
        Landmark landmark = decay_landmark(decay, i);
        page_add(page, "<li>It ");
        add_place(page, landmark.meaning, landmark.layer);
        page_add(page, "</li>\n");
    }
    page_add(page, "</ul>\n<p>{}</p>\n", DECAY_ADVICE);
}

void page_add_layers(Page *page, const LayerComparison *comparison)
{
    if (comparison->layers.count == 0)
        return;
    page_add(page, "<section id='layers'>\n<h2>Error by layer</h2>\n<p>{}",
             page_format(page,
                         "Each tensor against the same one of the original, over %zu "
                         "sample%s.",
                         comparison->samples, plural(comparison->samples)));
    if (comparison->jump)
        add_place(page, " The error first jumps", comparison->jump);
    else if (comparison->worst && comparison->decay.steps == 0)
        add_place(page, " The error jumps at no single tensor. It is largest", comparison->worst);
    page_add(page, "</p>\n");
    if (comparison->decay.steps > 0)
        add_decay(page, &comparison->decay);
    add_chart(page, comparison);
    page_open_table(page, "Error by layer",
                    "#Order|Tensor|Operator|#Signal to noise|#Largest difference|#Lost here");
    for (size_t i = 0; i < MIN(comparison->layers.count, MOST_TABLE_ROWS); i++)
        add_row(page, &comparison->layers.items[i], i + 1);
    page_close_table(page, comparison->layers.count);
    page_add(page, "</section>\n");
}

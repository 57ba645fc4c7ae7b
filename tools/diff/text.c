#include <inttypes.h>
#include <math.h>

#include "base/printable.h"
#include "compare/gains.h"
#include "tools/cli/verdict.h"
#include "tools/diff/print.h"

enum { MOST_NAME = 120, MOST_OPERATOR = 18 };

static void append_size(Text *text, uint64_t bytes)
{
    Text size = {0};
    text_append_size(&size, bytes);
    text_printf(text, "%12s", text_string(&size));
    text->failed |= size.failed;
    text_free(&size);
}

static void append_verdict(Text *text, const Diff *diff)
{
    const Fidelity *fidelity = &diff->fidelity;
    text_append(text, "A  ");
    text_append_printable(text, diff->reference.path);
    if (fidelity->layout[0])
        text_printf(text, " (%s)", fidelity->layout);
    text_append(text, "\nB  ");
    text_append_printable(text, diff->candidate.path);
    text_printf(text, "\n\nFidelity on %zu sample%s: ", fidelity->samples,
                plural(fidelity->samples));
    text_append_outcome(text, fidelity, &diff->verdict);
    text_append(text, "\n");
    text_append_scores(text, fidelity, "  ");
}

static void append_sides(Text *text, const Diff *diff)
{
    const DiffSide *a = &diff->reference, *b = &diff->candidate;
    const Latency *latency = &diff->latency;
    Arena arena = {0};
    text_printf(text, "\n%-10s%12s%12s\n%-10s", "", "A", "B", "size");
    append_size(text, a->bytes);
    append_size(text, b->bytes);
    text_printf(text, "   %s\n", size_words(&arena, a->bytes, b->bytes));
    text_printf(text, "%-10s%12s%12s   %s (%s)\n", "one run",
                duration_words(&arena, latency->seconds[REFERENCE]),
                duration_words(&arena, latency->seconds[CANDIDATE]), speed_words(&arena, latency),
                spread_words(&arena, latency));
    text->failed |= arena.failed;
    arena_free(&arena);
    if (diff->fidelity.pictures.count > 0)
        text_printf(text, "%-10s%12zu%12zu   with a score of %g or more\n", "detections",
                    a->detections, b->detections, diff->fidelity.threshold);
    if (diff->labels == 0)
        return;
    text_printf(text, "%-10s%12.4f%12.4f   against %zu labelled object%s\n", "mAP50",
                a->precision.map50, b->precision.map50, diff->labels, plural(diff->labels));
    text_printf(text, "%-10s%12.4f%12.4f", "mAP50-95", a->precision.map50_95,
                b->precision.map50_95);
    if (a->precision.map50_95 > 0)
        text_printf(text, "   %.1f%% kept", 100 * b->precision.map50_95 / a->precision.map50_95);
    text_append(text, "\n");
}

static void append_tensor_error(Text *text, const TensorError *measured)
{
    double decibels = tensor_error_decibels(measured);
    text_printf(text, "%9.2f%%", 100 * tensor_error_relative(measured));
    if (isinf(decibels))
        text_printf(text, "%10s", measured->count > 0 ? "exact" : "no data");
    else
        text_printf(text, "%7.1f dB", decibels);
}

static void append_subject(Text *text, const char *name, const char *part,
                           const TensorError *measured)
{
    text_append_shortened(text, name, MOST_NAME);
    if (part[0])
        text_printf(text, " (%s)", part);
    if (measured->misshapen > 0)
        text_printf(text, "; another shape on %" PRIu64 " sample%s", measured->misshapen,
                    plural(measured->misshapen));
    if (measured->unmatched > 0)
        text_printf(text, "; NaN or infinity differs in %" PRIu64 " place%s", measured->unmatched,
                    plural(measured->unmatched));
    text_append(text, "\n");
}

static void append_outputs(Text *text, const Diff *diff)
{
    text_printf(text, "\n%10s%10s%11s%9s  %s\n", "error", "SQNR", "largest", "cosine", "output");
    for (size_t i = 0; i < diff->fidelity.parts.count; i++) {
        const PartError *part = &diff->fidelity.parts.items[i];
        append_tensor_error(text, &part->error);
        text_printf(text, "%11.3g%9.4f  ", part->error.largest, tensor_error_cosine(&part->error));
        append_subject(text, part->output, part->part, &part->error);
    }
    for (size_t i = 0; i < diff->unpaired.count; i++) {
        text_append(text, "Only one of the models has the output '");
        text_append_shortened(text, diff->unpaired.items[i], MOST_NAME);
        text_append(text, "'.\n");
    }
}

static void append_node(Text *text, const LayerError *layer)
{
    text_append_shortened(text, layer->op_type, MOST_NAME);
    text_append(text, " '");
    text_append_shortened(text, layer->node, MOST_NAME);
    text_append(text, "'");
}

static void append_step(Text *text, const LayerError *layer)
{
    append_node(text, layer);
    text_printf(text, ", from %.1f to %.1f dB", layer->passed_on + layer->drop, layer->passed_on);
}

static void append_decay(Text *text, const Decay *decay)
{
    text_printf(text, "The error builds up gradually to a ruinous level, in %zu steps:\n",
                decay->steps);
    for (size_t i = 0; i < DECAY_LANDMARKS; i++) {
        Landmark landmark = decay_landmark(decay, i);
        text_printf(text, "  it %s at ", landmark.meaning);
        append_step(text, landmark.layer);
        text_append(text, "\n");
    }
    text_append(text, "help: " DECAY_ADVICE "\n");
}

static void append_growth(Text *text, const LayerComparison *comparison)
{
    const LayerError *jump = comparison->jump, *worst = comparison->worst;
    if (jump) {
        text_append(text, "The error first jumps at ");
        append_step(text, jump);
        text_append(text, ", in ");
        append_subject(text, jump->tensor, jump->part, &jump->error);
    } else {
        text_append(text, "The error jumps at no single tensor.\n");
    }
    if (comparison->decay.steps > 0) {
        append_decay(text, &comparison->decay);
    } else if (!jump && worst) {
        text_append(text, "It is largest at ");
        append_node(text, worst);
        text_printf(text, ", with %.1f dB.\n", worst->passed_on);
    }
}

static void append_layers(Text *text, const LayerComparison *comparison)
{
    text_printf(text, "\n%10s%10s%8s  %-*s  %s\n", "error", "SQNR", "lost", MOST_OPERATOR,
                "operator", "tensor");
    for (size_t i = 0; i < comparison->layers.count; i++) {
        const LayerError *layer = &comparison->layers.items[i];
        append_tensor_error(text, &layer->error);
        text_printf(text, "%8.1f%s", layer->drop, layer == comparison->jump ? "* " : "  ");
        size_t start = text->length;
        text_append_shortened(text, layer->op_type, MOST_OPERATOR);
        text_printf(text, "%*s  ", MOST_OPERATOR - (int)MIN(text->length - start, MOST_OPERATOR),
                    "");
        append_subject(text, layer->tensor, layer->part, &layer->error);
    }
    text_printf(text, "\n%zu tensor%s compared on %zu sample%s; %zu of A's not found in B.\n",
                comparison->layers.count, plural(comparison->layers.count), comparison->samples,
                plural(comparison->samples), comparison->unmatched);
    append_growth(text, comparison);
}

void text_append_diff(Text *text, const Diff *diff)
{
    append_verdict(text, diff);
    append_sides(text, diff);
    append_outputs(text, diff);
    if (diff->has_layers)
        append_layers(text, &diff->layers);
}

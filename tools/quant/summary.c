#include "tools/quant/summary.h"

#include <inttypes.h>

#include "base/printable.h"
#include "compare/gains.h"
#include "tools/cli/verdict.h"

enum { PERCENT = 100 };

void summary_begin_line(Text *text, const char *label)
{
    text_printf(text, "  %-9s ", label);
}

static bool is_dynamic(const QuantOptions *options)
{
    return options->form->precision == PRECISION_DYNAMIC;
}

static bool is_half(const QuantOptions *options)
{
    return options->form->precision == PRECISION_HALF;
}

static void say_half_form(Text *text, const QuantResult *result)
{
    size_t samples = result->calibration_samples;
    text_append(text, "float16, with the inputs and outputs as they were\n");
    summary_begin_line(text, "ranges");
    if (samples > 0)
        text_printf(text, "from %zu sample%s\n", samples, plural(samples));
    else
        text_printf(text, "only what the graph proves%s; give --data to rule out an overflow\n",
                    result->ran_on_noise ? " and noise shows" : "");
}

static void say_ports(Text *text, const IntegerPorts *ports)
{
    for (size_t i = 0; i < ports->count; i++) {
        const IntegerPort *port = &ports->items[i];
        summary_begin_line(text, port->is_input ? "input" : "output");
        text_append_printable(text, port->name);
        text_printf(text, ": %s, scale %.9g, zero point %" PRId64 "\n",
                    element_name(port->grid.type), port->grid.step, port->grid.zero_point);
    }
}

static void say_form(Text *text, const QuantResult *result)
{
    const QuantOptions *options = &result->options;
    summary_begin_line(text, "form");
    if (is_half(options)) {
        say_half_form(text, result);
        return;
    }
    text_printf(text, "%s for %s: %s%s activations, int8 weights per %s\n", options->form->name,
                options->target->name,
                is_dynamic(options)  ? "dynamic "
                : options->symmetric ? "symmetric "
                                     : "",
                element_name(options->activation), options->per_tensor ? "tensor" : "channel");
    if (!options->form->needs_statistics)
        return;
    summary_begin_line(text, "ranges");
    text_printf(text, "by %s, from %zu sample%s\n", method_name(options->method),
                result->calibration_samples, plural(result->calibration_samples));
}

static void say_size(Text *text, Arena *arena, const QuantResult *result)
{
    summary_begin_line(text, "size");
    text_printf(text, "%s: ", size_words(arena, result->float_bytes, result->quantized_bytes));
    text_append_size(text, result->quantized_bytes);
    text_append(text, ", from ");
    text_append_size(text, result->float_bytes);
    text_append(text, "\n");
}

static const char *origin_of_samples(const QuantResult *result)
{
    if (result->calibration_samples == 0)
        return "";
    if (result->is_other_data)
        return ", which calibration may have seen: the statistics come from another list";
    return result->is_held_out ? " kept out of calibration"
                               : " also used to calibrate: too few to keep any out";
}

static void say_trade(Text *text, const QuantResult *result)
{
    if (result->trade.count < 2)
        return;
    summary_begin_line(text, "recovery");
    text_printf(text,
                "layers in float  fidelity       size  on integers   (on %zu other sample%s)\n",
                result->steering_samples, plural(result->steering_samples));
    for (size_t at = 0; at < result->trade.count; at++) {
        const TradeRow *row = &result->trade.items[at];
        Text size = {0};
        text_append_size(&size, row->bytes);
        summary_begin_line(text, "");
        text_printf(text, "%15zu%10.3f%11s%12.0f%%%s\n", row->float_layers, row->fidelity,
                    text_string(&size), PERCENT * row->integer_share,
                    row->is_chosen ? "   chosen" : "");
        text->failed |= size.failed;
        text_free(&size);
    }
}

static void say_fidelity(Text *text, const QuantResult *result)
{
    const Fidelity *fidelity = &result->fidelity;
    summary_begin_line(text, "fidelity");
    if (!result->is_verified) {
        text_append(text, "not measured: that needs --data\n");
        return;
    }
    text_append_outcome(text, fidelity, &result->verdict);
    text_append(text, "\n");
    text_append_scores(text, fidelity, "            ");
    summary_begin_line(text, "");
    text_printf(text, "on %zu sample%s%s\n", fidelity->samples, plural(fidelity->samples),
                origin_of_samples(result));
    if (fidelity->labels.objects > 0) {
        summary_begin_line(text, "");
        text_printf(text, "mAP50-95 %.4f, from %.4f, against %zu labelled object%s\n",
                    fidelity->labels.precision[CANDIDATE].map50_95,
                    fidelity->labels.precision[REFERENCE].map50_95, fidelity->labels.objects,
                    plural(fidelity->labels.objects));
    }
    if (result->is_partly_run) {
        summary_begin_line(text, "");
        text_append(text, "only up to the operators that ONNX Runtime does not have\n");
    }
    if (result->recovered_layers > 0) {
        summary_begin_line(text, "");
        text_printf(text, "up from %.3f, by giving %zu layer%s more precision\n",
                    result->first_fidelity, result->recovered_layers,
                    plural(result->recovered_layers));
    }
}

static void say_integers(Text *text, const QuantResult *result)
{
    summary_begin_line(text, is_half(&result->options) ? "float16" : "integer");
    text_printf(text, "%zu of %zu layer%s", result->integer_layers, result->layers,
                plural(result->layers));
    if (!is_half(&result->options))
        text_printf(text, "; %.0f%% of the multiply-adds run on integer kernels",
                    PERCENT * result->integer_share);
    text_append(text, "\n");
    if (result->weights_only_layers > 0) {
        summary_begin_line(text, "");
        text_printf(text, "%zu of them only store%s integer weights, and compute%s in float\n",
                    result->weights_only_layers, result->weights_only_layers == 1 ? "s" : "",
                    result->weights_only_layers == 1 ? "s" : "");
    }
}

static void say_speed(Text *text, Arena *arena, const Latency *latency)
{
    if (latency->speedup == 0)
        return;
    summary_begin_line(text, "speed");
    text_printf(text, "%s (%s): %s, from %s, with ONNX Runtime on this CPU\n",
                speed_words(arena, latency), spread_words(arena, latency),
                duration_words(arena, latency->seconds[CANDIDATE]),
                duration_words(arena, latency->seconds[REFERENCE]));
}

void summary_text(Text *text, const QuantResult *result, const Settings *settings)
{
    text_append(text, "wrote ");
    text_append_printable(text, settings->output ? settings->output : "nothing");
    text_append(text, "\n");
    Arena arena = {0};
    say_fidelity(text, result);
    say_trade(text, result);
    say_size(text, &arena, result);
    say_speed(text, &arena, &result->latency);
    say_form(text, result);
    say_integers(text, result);
    summary_float_nodes(text, &result->float_nodes);
    text->failed |= arena.failed;
    arena_free(&arena);
    say_ports(text, &result->ports);
}

Status summary_of_statistics(Text *text, size_t samples, const Settings *settings,
                             const Dataset *dataset, Error *error)
{
    if (settings->format == FORMAT_JSON)
        return summary_json_of_statistics(text, samples, settings, dataset, error);
    text_append(text, "wrote ");
    text_append_printable(text, settings->save_stats);
    text_printf(text, ": statistics of %zu sample%s", samples, plural(samples));
    if (settings->shard.count)
        text_printf(text, ", shard %zu/%zu", settings->shard.index, settings->shard.count);
    text_append(text, "\n");
    return STATUS_OK;
}

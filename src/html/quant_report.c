#include "base/path.h"
#include "html/faults.h"
#include "html/measures.h"

static Headline make_headline(Page *page, const QuantResult *result, const char *output)
{
    Headline headline = {.tool = "onnx-quant", .subject = page_name(page, path_base(output))};
    if (!result->is_verified) {
        headline.tone = TONE_DOUBTFUL;
        headline.verdict = "Quantized, but not measured";
        headline.reason = "Give --data, or run onnx-diff, to learn how well it works.";
        return headline;
    }
    const Fidelity *fidelity = &result->fidelity;
    headline.tone = verdict_tone(&result->verdict);
    headline.verdict = verdict_headline(page, &result->verdict, fidelity);
    headline.reason = page_format(
        page, "%s that calibration %s.%s", fidelity_explanation(page, fidelity),
        result->is_held_out ? "did not see" : "saw too",
        result->is_partly_run ? " Only the part of the model that can run here was compared." : "");
    return headline;
}

static void add_figures(Page *page, const QuantResult *result)
{
    page_add(page, "<dl class='figures'>\n");
    page_add_figure(page, "Size", page_size(page, result->quantized_bytes),
                    page_format(page, "from %s", page_size(page, result->float_bytes)));
    bool is_half = result->options.form->precision == PRECISION_HALF;
    page_add_figure(
        page, is_half ? "Layers in float16" : "Integer layers",
        page_format(page, "%zu of %zu", result->integer_layers, result->layers),
        is_half ? "the others stay float32"
                : page_format(page, "%.1f%% of the multiply-adds", 100 * result->integer_share));
    if (result->quantized_seconds > 0)
        page_add_figure(
            page, "One run", page_milliseconds(page, result->quantized_seconds),
            page_format(page, "from %s", page_milliseconds(page, result->float_seconds)));
    const QuantOptions *options = &result->options;
    const char *ranges =
        is_half ? "inputs and outputs as they were"
        : !options->form->needs_statistics
            ? "ranges found at run time"
            : page_format(page, "%s on %zu sample%s", method_name(options->method),
                          result->calibration_samples, plural(result->calibration_samples));
    page_add_figure(page, "Target", options->target->name,
                    page_format(page, "%s, %s", options->form->name, ranges));
    page_add(page, "</dl>\n");

    if (result->recovered_layers > 0)
        page_add(page, "<p>{}</p>\n",
                 page_format(page, "Fidelity was %.3f before %zu layer%s went back to float.",
                             result->first_fidelity, result->recovered_layers,
                             plural(result->recovered_layers)));
    for (size_t i = 0; i < result->warnings.count; i++)
        page_add(page, "<p class='finding warning'><span class='badge'>warning</span> {}</p>\n",
                 result->warnings.items[i]);
}

static void add_float_nodes(Page *page, const FloatNodeList *nodes)
{
    if (nodes->count == 0)
        return;
    page_add(page, "<section id='float-nodes'>\n<h2>What stayed float</h2>\n");
    page_open_table(page, "Nodes that stayed float", "Node|Operator|Because it");
    for (size_t i = 0; i < MIN(nodes->count, MOST_TABLE_ROWS); i++)
        page_add(page, "<tr><td class='name'>{}</td><td>{}</td><td>{}</td></tr>\n",
                 page_name(page, nodes->items[i].node), page_name(page, nodes->items[i].op_type),
                 nodes->items[i].why);
    page_close_table(page, nodes->count);
    page_add(page, "</section>\n");
}

static Status write_page(Page *page, const ReportOptions *options, const Model *model,
                         const QuantResult *result, const ReportLayers *layers, const char *output,
                         Error *error)
{
    add_figures(page, result);
    TRY(page_add_faults(page, result->model, "Findings in the quantized model", NULL, error));
    TRY(page_add_detections(page, options, &result->fidelity, "Float", "Quantized", error));
    page_add_layers(page, &layers->comparison);
    if (layers->has_failed)
        page_add(page, "<p class='aside'>The error by layer could not be measured.</p>\n");
    page_add_outputs(page, &result->fidelity);
    page_add_ranges(page, &result->tensors);
    add_float_nodes(page, &result->float_nodes);
    TRY(page_add_faults(page, model, "Findings in the float model",
                        "These are what onnx-quant had to repair or work around.", error));
    Headline headline = make_headline(page, result, output);
    return page_write(page, &headline, options->path, error);
}

Status html_quant_report(const ReportOptions *options, const Model *model,
                         const QuantResult *result, const ReportLayers *layers, const char *output,
                         Error *error)
{
    Page page = {0};
    Status status = write_page(&page, options, model, result, layers, output, error);
    page_free(&page);
    return status;
}

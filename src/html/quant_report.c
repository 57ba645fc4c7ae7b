#include "base/path.h"
#include "html/faults.h"
#include "html/measures.h"

static Headline make_headline(Page *page, const ReportOptions *options, const QuantResult *result,
                              const char *output)
{
    Headline headline = {.tone = TONE_NEUTRAL,
                         .verdict = "Not measured: no samples were given",
                         .reason = "Give --data, or run onnx-diff, to learn how well it works."};
    const char *remark = page_format(
        page, " that calibration %s.%s",
        result->is_held_out     ? "did not see"
        : result->is_other_data ? "may have seen"
                                : "saw too",
        result->is_partly_run ? " Only the part of the model that can run here was compared." : "");
    if (result->is_verified)
        headline = outcome_headline(page, options, &result->verdict, &result->fidelity, remark);
    headline.tool = "onnx-quant";
    headline.subject = page_name(page, path_base(output));
    return headline;
}

static const char *describe_share(Page *page, const QuantResult *result)
{
    const char *share =
        page_format(page, "%.1f%% of the multiply-adds", 100 * result->integer_share);
    if (result->weights_only_layers == 0)
        return share;
    return page_format(page, "%s; in %zu only the weights are integer", share,
                       result->weights_only_layers);
}

static void add_figures(Page *page, const QuantResult *result)
{
    page_add(page, "<dl class='figures'>\n");
    page_add_gains(page, result->float_bytes, result->quantized_bytes, &result->latency);
    bool is_half = result->options.form->precision == PRECISION_HALF;
    page_add_figure(page, is_half ? "Layers in float16" : "Integer layers",
                    page_format(page, "%zu of %zu", result->integer_layers, result->layers),
                    is_half ? "the others stay float32" : describe_share(page, result));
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
}

static void add_recovery(Page *page, const QuantResult *result)
{
    if (result->trade.count < 2)
        return;
    page_add(page, "<section id='recovery'>\n<h2>Recovery</h2>\n<p>{}</p>\n",
             page_format(page,
                         "Fidelity was %.3f before %zu layer%s got more precision. These were "
                         "tried on the %zu sample%s that steered the search.",
                         result->first_fidelity, result->recovered_layers,
                         plural(result->recovered_layers), result->steering_samples,
                         plural(result->steering_samples)));
    page_open_table(page, "Recovery", "#Layers in float|#Fidelity|#Size|#On integers|Chosen");
    for (size_t i = 0; i < result->trade.count; i++) {
        const TradeRow *row = &result->trade.items[i];
        page_add(page, "<tr>");
        page_add_number_cell(page, (double)row->float_layers,
                             page_format(page, "%zu", row->float_layers));
        page_add_number_cell(page, row->fidelity, page_format(page, "%.3f", row->fidelity));
        page_add_number_cell(page, (double)row->bytes, page_size(page, row->bytes));
        page_add_number_cell(page, row->integer_share,
                             page_format(page, "%.0f%%", 100 * row->integer_share));
        page_add(page, "<td>{}</td></tr>\n", row->is_chosen ? "yes" : "");
    }
    page_close_table(page, result->trade.count);
    page_add(page, "</section>\n");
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
                 float_reason_text(nodes->items[i].reason));
    page_close_table(page, nodes->count);
    page_add(page, "</section>\n");
}

static Status write_page(Page *page, const ReportOptions *options, const Model *model,
                         const QuantResult *result, const ReportLayers *layers, const char *output,
                         Error *error)
{
    add_figures(page, result);
    page_add_warnings(page, &result->warnings);
    page_add_scores(page, &result->fidelity);
    TRY(page_add_worst_samples(page, options, &result->fidelity,
                               (const char *[]){"Original", "Quantized"}, error));
    add_recovery(page, result);
    TRY(page_add_faults(page, result->model, "Findings in the quantized model", NULL, error));
    page_add_layers(page, &layers->comparison);
    if (layers->has_failed)
        page_add(page, "<p class='aside'>The error by layer could not be measured.</p>\n");
    page_add_outputs(page, &result->fidelity);
    page_add_ranges(page, &result->tensors);
    add_float_nodes(page, &result->float_nodes);
    TRY(page_add_faults(page, model, "Findings in the float model",
                        "These are what onnx-quant had to repair or work around.", error));
    Headline headline = make_headline(page, options, result, output);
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

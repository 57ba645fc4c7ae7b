#include "base/path.h"
#include "html/faults.h"
#include "html/measures.h"

static Headline make_headline(Page *page, const Diff *diff, bool has_bar)
{
    const Fidelity *fidelity = &diff->fidelity;
    const char *reference = page_name(page, path_base(diff->reference.path));
    const char *remark =
        has_bar ? "" : " No bar was given, so this is the one that onnx-quant sets.";
    return (Headline){
        .tool = "onnx-diff",
        .subject = page_name(page, path_base(diff->candidate.path)),
        .tone = verdict_tone(&diff->verdict),
        .verdict = verdict_headline(page, &diff->verdict, fidelity),
        .reason = page_format(page, "%s. The reference is %s.%s",
                              fidelity_explanation(page, fidelity), reference, remark),
    };
}

static void add_change(Page *page, const char *label, const char *before, const char *after)
{
    page_add_figure(page, label, after, page_format(page, "from %s", before));
}

static void add_figures(Page *page, const Diff *diff)
{
    const DiffSide *before = &diff->reference;
    const DiffSide *after = &diff->candidate;
    page_add(page, "<dl class='figures'>\n");
    add_change(page, "Size", page_size(page, before->bytes), page_size(page, after->bytes));
    if (after->seconds > 0)
        add_change(page, "One run", page_milliseconds(page, before->seconds),
                   page_milliseconds(page, after->seconds));
    if (diff->fidelity.pictures.count > 0)
        add_change(page, "Detections", page_format(page, "%zu", before->detections),
                   page_format(page, "%zu", after->detections));
    if (diff->labels > 0)
        add_change(page, "mAP50-95 on the labels",
                   page_format(page, "%.3f", before->precision.map50_95),
                   page_format(page, "%.3f", after->precision.map50_95));
    page_add(page, "</dl>\n");
    for (size_t i = 0; i < diff->unpaired.count; i++)
        page_add(page,
                 "<p class='finding warning'><span class='badge'>warning</span> Only one model has "
                 "the output <code>{}</code>.</p>\n",
                 page_name(page, diff->unpaired.items[i]));
}

static Status write_page(Page *page, const ReportOptions *options, const Model *candidate,
                         const Diff *diff, bool has_bar, Error *error)
{
    add_figures(page, diff);
    TRY(page_add_detections(page, options, &diff->fidelity, "Reference", "Candidate", error));
    TRY(page_add_faults(page, candidate, "Findings in the candidate", NULL, error));
    if (diff->has_layers)
        page_add_layers(page, &diff->layers);
    page_add_outputs(page, &diff->fidelity);
    Headline headline = make_headline(page, diff, has_bar);
    return page_write(page, &headline, options->path, error);
}

Status html_diff_report(const ReportOptions *options, const Model *candidate, const Diff *diff,
                        bool has_bar, Error *error)
{
    Page page = {0};
    Status status = write_page(&page, options, candidate, diff, has_bar, error);
    page_free(&page);
    return status;
}

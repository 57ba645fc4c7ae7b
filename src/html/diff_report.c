#include "base/path.h"
#include "html/faults.h"
#include "html/measures.h"

static Headline make_headline(Page *page, const ReportOptions *options, const Diff *diff,
                              bool has_minimum)
{
    const char *remark = page_format(
        page, ". The original is %s.%s", page_name(page, path_base(diff->reference.path)),
        has_minimum || diff->verdict.minimum == 0 ? "" : " The minimum is the default one.");
    Headline headline = outcome_headline(page, options, &diff->verdict, &diff->fidelity, remark);
    headline.tool = "onnx-diff";
    headline.subject = page_name(page, path_base(diff->candidate.path));
    return headline;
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
    page_add_gains(page, before->bytes, after->bytes, &diff->latency);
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
                         const Diff *diff, bool has_minimum, Error *error)
{
    add_figures(page, diff);
    page_add_scores(page, &diff->fidelity);
    TRY(page_add_worst_samples(page, options, &diff->fidelity,
                               (const char *[]){"Original", "Candidate"}, error));
    TRY(page_add_faults(page, candidate, "Findings in the candidate", NULL, error));
    if (diff->has_layers)
        page_add_layers(page, &diff->layers);
    page_add_outputs(page, &diff->fidelity);
    Headline headline = make_headline(page, options, diff, has_minimum);
    return page_write(page, &headline, options->path, error);
}

Status html_diff_report(const ReportOptions *options, const Model *candidate, const Diff *diff,
                        bool has_minimum, Error *error)
{
    Page page = {0};
    Status status = write_page(&page, options, candidate, diff, has_minimum, error);
    page_free(&page);
    return status;
}

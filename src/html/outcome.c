/* What a measured page opens with. */
#include "data/pixels.h"
#include "html/measures.h"

static const char *verdict_words(Page *page, const Verdict *verdict, const Fidelity *fidelity)
{
    if (verdict->outcome == OUTCOME_NO_EVIDENCE)
        return page_format(page, "No evidence: %s", verdict->reason);
    if (verdict->outcome == OUTCOME_FAILED)
        return page_format(page, "Failed: %s", verdict->reason);
    if (verdict->outcome == OUTCOME_NOT_MEASURED)
        return page_format(page, "Not measured: fidelity %.3f%s", fidelity->value,
                           fidelity->is_on_noise ? " on noise" : ", with no minimum");
    if (verdict->minimum == 0)
        return page_format(page, "Passed: the mAP is kept, at a fidelity of %.3f", fidelity->value);
    return page_format(page, "Passed: fidelity %.3f meets the minimum of %g", fidelity->value,
                       verdict->minimum);
}

static const char *describe_preprocessing(Page *page, const Dataset *dataset)
{
    if (!dataset || dataset_is_random(dataset))
        return NULL;
    if (!dataset_has_images(dataset))
        return "none: arrays are fed as they are";
    const char *doubt = dataset_pixel_doubt(&page->arena, dataset);
    return page_format(page, "%s%s%s", dataset_assumptions(dataset), doubt ? " but " : "",
                       doubt ? doubt : "");
}

Headline outcome_headline(Page *page, const ReportOptions *options, const Verdict *verdict,
                          const Fidelity *fidelity, const char *remark)
{
    static const Tone tones[] = {[OUTCOME_NOT_MEASURED] = TONE_NEUTRAL,
                                 [OUTCOME_PASSED] = TONE_GOOD,
                                 [OUTCOME_FAILED] = TONE_BAD,
                                 [OUTCOME_NO_EVIDENCE] = TONE_DOUBTFUL};
    const char *figure =
        verdict->outcome == OUTCOME_NO_EVIDENCE || !fidelity->metric
            ? "Both models ran"
            : page_format(page, "Fidelity is %s. Its 95%% interval is %.3f to %.3f,",
                          fidelity->metric->meaning, fidelity->low, fidelity->high);
    return (Headline){.tone = tones[verdict->outcome],
                      .verdict = verdict_words(page, verdict, fidelity),
                      .reason = page_format(page, "%s on %zu sample%s%s", figure, fidelity->samples,
                                            plural(fidelity->samples), remark),
                      .advice = verdict->advice,
                      .preprocessing = describe_preprocessing(page, options->dataset)};
}

void page_add_scores(Page *page, const Fidelity *fidelity)
{
    for (size_t i = 0; i < fidelity->notes.count; i++)
        page_add(page, "<p class='finding note'><span class='badge'>note</span> {}</p>\n",
                 fidelity->notes.items[i]);
    if (fidelity->scores.count < 2)
        return;
    page_add(page, "<section id='scores'>\n<h2>Scores</h2>\n"
                   "<p>The fidelity is the lowest of these.</p>\n");
    page_open_table(page, "Scores", "#Score|Metric|Output|What it is");
    for (size_t i = 0; i < MIN(fidelity->scores.count, MOST_TABLE_ROWS); i++) {
        const Score *score = &fidelity->scores.items[i];
        page_add(page, "<tr>");
        page_add_number_cell(page, score->total.value,
                             score->total.evidence > 0
                                 ? page_format(page, "%.3f", score->total.value)
                                 : "no evidence");
        page_add(page, "<td>{}</td><td class='name'>{}{}</td><td class='prose'>{}</td></tr>\n",
                 score->metric->name,
                 score->outputs.count > 0 ? page_name(page, score->outputs.items[0]) : "",
                 score->outputs.count > 1 ? " and others" : "", score->metric->meaning);
    }
    page_close_table(page, fidelity->scores.count);
    page_add(page, "</section>\n");
}

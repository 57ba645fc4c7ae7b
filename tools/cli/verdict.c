#include "tools/cli/verdict.h"

#include "base/printable.h"
#include "compare/running/decoder.h"
#include "io/io.h"
#include "tools/cli/console.h"

enum { MOST_SHOWN_SCORES = 4, LONGEST_NAME = 48, MOST_PERCENT = 100 };

Status option_fidelity(const OptionUse *use, Error *error)
{
    TRY(option_real(use, error));
    double fidelity = *(double *)use->field;
    if (fidelity < 0 || fidelity > 1)
        return fail(error, STATUS_INVALID, "'%s' is not from 0 to 1", use->argument);
    return STATUS_OK;
}

static Status option_metric(const OptionUse *use, Error *error)
{
    int place;
    TRY(option_choice(
        &(OptionUse){&(Option){.argument = METRIC_WORDS}, use->argument, &place, use->arena},
        error));
    *(const Metric **)use->field = metric_named(use->argument);
    return STATUS_OK;
}

static Status option_map_drop(const OptionUse *use, Error *error)
{
    Scoring *scoring = use->field;
    TRY(option_real(&(OptionUse){use->option, use->argument, &scoring->max_map_drop, use->arena},
                    error));
    if (scoring->max_map_drop < 0 || scoring->max_map_drop > MOST_PERCENT)
        return fail(error, STATUS_INVALID, "'%s' is no percentage from 0 to 100", use->argument);
    scoring->limits_map_drop = true;
    return STATUS_OK;
}

const Option scoring_options[] = {
    {"metric", 0, "NAME", option_metric, offsetof(Scoring, metric),
     "read the outputs as boxes, classes, class-map, text, peaks, embedding or tensor (default: as "
     "their values suggest)"},
    {"decoder", 0, "FILE", option_string, offsetof(Scoring, decoder_path),
     "run this model after the one given, and judge its outputs"},
    {"max-map-drop", 0, "P", option_map_drop, 0,
     "with labels: fail if more than P percent of the mAP50-95 is lost"},
    {0},
};

Status decoder_read(Model **decoder, Scoring *scoring, const Outputs *outputs, Model *const *models,
                    size_t count, Error *error)
{
    if (!scoring->decoder_path)
        return STATUS_OK;
    TRY(model_read(decoder, scoring->decoder_path, error));
    TRY(model_require_data(*decoder, error));
    TRY(outputs_spare_model(outputs, *decoder, NULL, error));
    scoring->decoder = *decoder;
    size_t body = 0;
    while (body + 1 < count && !decoder_follows(*decoder, models[body]))
        body++;
    return decoder_attach(*decoder, models[body], error);
}

void text_append_outcome(Text *text, const Fidelity *fidelity, const Verdict *verdict)
{
    if (verdict->outcome == OUTCOME_NO_EVIDENCE) {
        text_printf(text, "NO EVIDENCE: %s", verdict->reason);
        return;
    }
    text_printf(text, "%.3f (%.3f to %.3f)", fidelity->value, fidelity->low, fidelity->high);
    if (verdict->outcome == OUTCOME_NOT_MEASURED)
        text_append(text, fidelity->is_on_noise ? " on noise, which is no measure of its job"
                                                : ", with no minimum");
    else if (verdict->minimum > 0)
        text_printf(text, ", %s the minimum of %g",
                    fidelity->value < verdict->minimum   ? "BELOW"
                    : verdict->outcome == OUTCOME_PASSED ? "meets"
                                                         : "FAILED though not below",
                    verdict->minimum);
    else
        text_append(text, verdict->outcome == OUTCOME_PASSED ? ", and the mAP is kept"
                                                             : ", FAILED by its mAP");
}

static void append_score(Text *text, const Score *score, bool is_alone, bool is_explained)
{
    if (!is_alone) {
        text_printf(text, "%.3f for '", score->total.value);
        text_append_shortened(text, score->outputs.count > 0 ? score->outputs.items[0] : "",
                              LONGEST_NAME);
        text_printf(text, "'%s by ", score->outputs.count > 1 ? " and others" : "");
    }
    text_printf(text, "%s%s%s\n", score->metric->name, is_explained ? "" : ": ",
                is_explained ? "" : score->metric->meaning);
}

static size_t rank_of(const Fidelity *fidelity, const Score *score)
{
    size_t rank = 0;
    for (const Score *other = fidelity->scores.items;
         other < fidelity->scores.items + fidelity->scores.count; other++)
        rank += other->total.evidence > 0 &&
                (other->total.value < score->total.value ||
                 (other->total.value == score->total.value && other < score));
    return rank;
}

void text_append_scores(Text *text, const Fidelity *fidelity, const char *indent)
{
    size_t count = fidelity->scores.count, hidden = 0;
    const Score *shown[MOST_SHOWN_SCORES] = {0};
    for (size_t at = 0; at < count; at++) {
        const Score *score = &fidelity->scores.items[at];
        size_t rank = rank_of(fidelity, score);
        if (score->total.evidence > 0 && rank < MOST_SHOWN_SCORES)
            shown[rank] = score;
        else
            hidden += score->total.evidence > 0;
    }
    for (size_t i = 0; i < MOST_SHOWN_SCORES && shown[i]; i++) {
        bool is_explained = false;
        for (size_t k = 0; k < i; k++)
            is_explained |= shown[k]->metric == shown[i]->metric;
        text_append(text, indent);
        append_score(text, shown[i], count == 1, is_explained);
    }
    if (hidden > 0)
        text_printf(text, "%sand %zu more score%s, none lower\n", indent, hidden, plural(hidden));
    for (size_t i = 0; i < fidelity->notes.count; i++)
        text_printf(text, "%snote: %s\n", indent, fidelity->notes.items[i]);
}

void json_add_verdict(Json *json, json_t *object, const Fidelity *fidelity, const Verdict *verdict)
{
    json_add_real(json, object, "value", fidelity->value);
    json_t *interval = json_add_array(json, object, "interval");
    json_add_real(json, interval, NULL, fidelity->low);
    json_add_real(json, interval, NULL, fidelity->high);
    json_add_real(json, object, "minimum", verdict->minimum);
    json_add_bool(json, object, "passed", verdict_accepts(verdict));
    json_add_string(json, object, "outcome", outcome_name(verdict->outcome));
    json_add_string(json, object, "reason", verdict->reason);
    json_add_string(json, object, "advice", verdict->advice);
    json_t *scores = json_add_array(json, object, "scores");
    for (size_t i = 0; i < fidelity->scores.count; i++) {
        const Score *score = &fidelity->scores.items[i];
        json_t *entry = json_add_object(json, scores, NULL);
        json_add_string(json, entry, "metric", score->metric->name);
        json_add_strings(json, entry, "outputs", score->outputs);
        json_add_real(json, entry, "value", score->total.value);
        json_add_int(json, entry, "evidence", (int64_t)score->total.evidence);
    }
    json_add_strings(json, object, "notes", fidelity->notes);
    json_add_string(json, object, "kind", fidelity->kind);
    json_add_string(json, object, "layout", fidelity->layout[0] ? fidelity->layout : NULL);
    json_add_int(json, object, "samples", (int64_t)fidelity->samples);
}

void console_explain(const Command *command, const Verdict *verdict, bool decides_exit)
{
    if (!verdict->reason)
        return;
    if (verdict_accepts(verdict) || !decides_exit) {
        if (verdict->outcome != OUTCOME_FAILED)
            console_warn(command, "%s; %s", verdict->reason, verdict->advice);
        return;
    }
    Error complaint;
    error_set(&complaint, STATUS_INVALID, "%s%s",
              verdict->outcome == OUTCOME_NO_EVIDENCE ? "no evidence: " : "", verdict->reason);
    if (verdict->advice)
        error_hint(&complaint, "%s", verdict->advice);
    console_complain(command, &complaint);
}

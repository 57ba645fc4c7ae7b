/* How onnx-quant and onnx-diff ask for a verdict, and show it. */
#ifndef TOOLS_CLI_VERDICT_H
#define TOOLS_CLI_VERDICT_H

#include "base/json.h"
#include "compare/verdict.h"
#include "tools/cli/options.h"
#include "tools/cli/outputs.h"

/* For a Scoring. */
extern const Option scoring_options[];
/* double, from 0 to 1 */
OptionParser option_fidelity;

/*
 * If the scoring names a decoder: reads it, attaches it to the first of `models` that it follows,
 * and lends it to the scoring.
 */
Status decoder_read(Model **decoder, Scoring *scoring, const Outputs *outputs, Model *const *models,
                    size_t count, Error *error);

/* "0.966 (0.951 to 0.978), meets the minimum of 0.85" */
void text_append_outcome(Text *text, const Fidelity *fidelity, const Verdict *verdict);
/* A line for each of the worst scores and for each note, after `indent`. */
void text_append_scores(Text *text, const Fidelity *fidelity, const char *indent);

/* The fields of "fidelity" that both tools have. */
void json_add_verdict(Json *json, json_t *object, const Fidelity *fidelity, const Verdict *verdict);

/* Says why on stderr, unless it passed: as a complaint if it is the cause of the exit status. */
void console_explain(const Command *command, const Verdict *verdict, bool decides_exit);

#endif

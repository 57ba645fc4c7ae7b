#include "analysis/flow/shield_mark.h"
#include "lint/commands.h"
#include "lint/rule.h"
#include "target/targets.h"

const char *severity_name(Severity severity)
{
    static const char *const names[SEVERITY_COUNT] = {"note", "warning", "error"};
    return names[severity];
}

static Status check_names(const StringList *names, Error *error)
{
    const Rule *rule;
    for (size_t i = 0; i < names->count; i++)
        TRY(rule_find(&rule, names->items[i], error));
    return STATUS_OK;
}

Status lint_options_check(const LintOptions *options, Error *error)
{
    TRY(check_names(&options->select, error));
    return check_names(&options->ignore, error);
}

static bool names_rule(const StringList *names, const Rule *rule)
{
    for (size_t i = 0; i < names->count; i++)
        if (same_string(names->items[i], rule->name))
            return true;
    return false;
}

static bool options_enable(const LintOptions *options, const Rule *rule)
{
    return (options->select.count == 0 || names_rule(&options->select, rule)) &&
           !names_rule(&options->ignore, rule);
}

const Liveness *lint_liveness(Lint *lint)
{
    if (!lint->liveness.nodes && !lint->arena->failed)
        lint->liveness = liveness_find(lint->arena, lint->model);
    return &lint->liveness;
}

const Ranges *lint_ranges(Lint *lint)
{
    if (!lint->ranges && !lint->arena->failed)
        lint->ranges = ranges_find(lint->arena, lint->model, lint->facts);
    return lint->ranges;
}

bool lint_awaits_quantizer(Lint *lint, const Node *node)
{
    return !lint->is_quantized && !node_is_shielded(node) &&
           !node_is_dead(lint_liveness(lint), node);
}

bool lint_runs_on_ort(const Lint *lint)
{
    const Target *target = lint->target ? lint->target : target_of_model(lint->model);
    return target->has_mlas_kernels || target->runs_float_on_cpu;
}

static void add_graphs(Lint *lint, GraphList graphs)
{
    for (size_t i = 0; i < graphs.count; i++)
        VECTOR_PUSH(lint->arena, &lint->all_graphs, graphs.items[i]);
}

static void survey(Lint *lint)
{
    const Model *model = lint->model;
    lint->weights = weights_new(lint->arena, model);
    lint->graphs = graph_list_deep(lint->arena, model->graph);
    add_graphs(lint, lint->graphs);
    for (size_t i = 0; i < model->functions.count; i++)
        add_graphs(lint, graph_list_deep(lint->arena, model->functions.items[i]->body));
    FOR_EACH_NODE_DEEP(node, model->graph)
        lint->is_quantized |= node_has_trait(node, OP_QUANTIZED);
    commands_prepare(lint);
}

static void sort_and_count(LintResult *result)
{
    LintResult found = *result;
    memset(&result->findings, 0, sizeof result->findings);
    for (Severity severity = SEVERITY_COUNT; severity-- > 0;)
        for (size_t i = 0; i < found.findings.count; i++)
            if (found.findings.items[i]->severity == severity) {
                VECTOR_PUSH(&result->arena, &result->findings, found.findings.items[i]);
                result->counts[severity]++;
            }
}

Status lint_model(LintResult *result, const Model *model, const Facts *facts,
                  const LintOptions *options, Error *error)
{
    static const LintOptions defaults = {0};
    options = options ? options : &defaults;
    *result = (LintResult){.model = model};
    TRY(lint_options_check(options, error));

    Arena scratch = {0};
    Lint lint = {
        .scratch = &scratch,
        .arena = &result->arena,
        .model = model,
        .facts = facts,
        .target = options->target,
        .result = result,
    };
    survey(&lint);
    for (size_t i = 0; rule_at(i) && !result->arena.failed; i++) {
        lint.rule = rule_at(i);
        if (options_enable(options, lint.rule))
            lint.rule->check(&lint);
        result->arena.failed |= scratch.failed;
        arena_free(&scratch);
    }
    sort_and_count(result);

    Status status = arena_status(&result->arena, error);
    if (status != STATUS_OK)
        lint_result_free(result);
    return status;
}

void lint_result_free(LintResult *result)
{
    arena_free(&result->arena);
    *result = (LintResult){0};
}

#include "api/preflight.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/printable.h"
#include "io/io.h"
#include "ir/query.h"
#include "lint/lint.h"
#include "passes/pipeline.h"

struct pf_model {
    Model *model;
};

struct pf_findings {
    Arena arena;
    VECTOR(pf_finding) list;
};

static pf_status publish(Status status, const Error *cause, pf_error *error)
{
    static const pf_status statuses[] = {
        [STATUS_OK] = PF_OK,
        [STATUS_NO_MEMORY] = PF_ERROR_MEMORY,
        [STATUS_IO] = PF_ERROR_IO,
        [STATUS_INVALID] = PF_ERROR_INVALID,
        [STATUS_UNSUPPORTED] = PF_ERROR_UNSUPPORTED,
    };
    if (status != STATUS_OK && error) {
        Text line = {0};
        text_append_printable(&line, cause->message);
        snprintf(error->message, sizeof error->message, "%s",
                 line.failed ? "out of memory" : text_string(&line));
        text_free(&line);
    }
    return statuses[status];
}

const char *pf_version(void)
{
    return PACKAGE_VERSION;
}

pf_status pf_model_read(pf_model **model, const char *path, pf_error *error)
{
    Error cause;
    *model = memory_new(1, sizeof **model);
    Status status = *model ? model_read_copy(&(*model)->model, path, &cause) : fail_memory(&cause);
    if (status != STATUS_OK) {
        pf_model_free(*model);
        *model = NULL;
    }
    return publish(status, &cause, error);
}

pf_status pf_model_write(const pf_model *model, const char *path, pf_error *error)
{
    Error cause;
    return publish(model_write(model->model, path, &cause), &cause, error);
}

void pf_model_free(pf_model *model)
{
    if (model)
        model_free(model->model);
    memory_free(model);
}

static Status prune(pf_model *model, unsigned flags, Error *error)
{
    if (flags & ~(unsigned)PF_PRUNE_SHIELD)
        return fail(error, STATUS_UNSUPPORTED, "this version does not know the flags %#x", flags);
    Model *clone;
    TRY(model_clone(&clone, model->model, error));
    PipelineOptions options = {.prune.shield = flags & PF_PRUNE_SHIELD};
    PipelineResult result;
    Status status = pipeline_run(&result, clone, &options, error);
    pipeline_result_free(&result);
    model_free(status == STATUS_OK ? model->model : clone);
    if (status == STATUS_OK)
        model->model = clone;
    return status;
}

pf_status pf_model_prune(pf_model *model, unsigned flags, pf_error *error)
{
    Error cause;
    return publish(prune(model, flags, &cause), &cause, error);
}

static pf_finding describe(Arena *arena, const Finding *finding)
{
    static const pf_severity severities[] = {
        [SEVERITY_NOTE] = PF_NOTE,
        [SEVERITY_WARNING] = PF_WARNING,
        [SEVERITY_ERROR] = PF_ERROR,
    };
    return (pf_finding){
        .rule = finding->rule->name,
        .severity = severities[finding->severity],
        .node = finding->node ? printable(arena, node_label(finding->node)) : NULL,
        .tensor = finding->tensor ? printable(arena, finding->tensor->name) : NULL,
        .message = arena_strdup(arena, finding->message),
        .is_safe_to_fix = finding->fix && finding->fix->is_safe,
    };
}

static Status collect(pf_findings *findings, const Model *model, const Facts *facts, Error *error)
{
    Arena *arena = &findings->arena;
    LintResult result;
    TRY(lint_model(&result, model, facts, NULL, error));
    for (size_t i = 0; i < result.findings.count; i++)
        VECTOR_PUSH(arena, &findings->list, describe(arena, result.findings.items[i]));
    lint_result_free(&result);
    return arena_status(arena, error);
}

pf_status pf_model_lint(pf_findings **findings, const pf_model *model, pf_error *error)
{
    Error cause;
    Facts *facts = NULL;
    *findings = memory_new(1, sizeof **findings);
    Status status = *findings ? facts_infer(&facts, model->model, &cause) : fail_memory(&cause);
    if (status == STATUS_OK)
        status = collect(*findings, model->model, facts, &cause);
    facts_free(facts);
    if (status != STATUS_OK) {
        pf_findings_free(*findings);
        *findings = NULL;
    }
    return publish(status, &cause, error);
}

size_t pf_findings_count(const pf_findings *findings)
{
    return findings->list.count;
}

const pf_finding *pf_findings_at(const pf_findings *findings, size_t index)
{
    return index < findings->list.count ? &findings->list.items[index] : NULL;
}

void pf_findings_free(pf_findings *findings)
{
    if (findings)
        arena_free(&findings->arena);
    memory_free(findings);
}

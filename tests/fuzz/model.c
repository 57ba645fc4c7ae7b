/* The wire walk, with inference, lint, the quantizer and prune behind it. */
#include <stdio.h>
#include <stdlib.h>

#include "io/io.h"
#include "ir/check.h"
#include "lint/lint.h"
#include "passes/prune.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/quantize.h"

static void require(Status status, const Error *error, const char *after)
{
    if (status == STATUS_OK || status == STATUS_NO_MEMORY)
        return;
    fprintf(stderr, "after %s: %s\n", after, error->message);
    abort();
}

static Status check_after(void *user, const Model *model, const Pass *pass, Error *error)
{
    (void)user;
    require(model_check_links(model, error), error, pass->name);
    return STATUS_OK;
}

static void lint(const Model *model)
{
    Error error;
    Facts *facts;
    LintResult result;
    if (facts_infer(&facts, model, &error) != STATUS_OK)
        return;
    if (lint_model(&result, model, facts, NULL, &error) == STATUS_OK)
        lint_result_free(&result);
    facts_free(facts);
}

static void write_and_read_back(const Model *model)
{
    Error error;
    Arena arena = {0};
    Text bytes = {0};
    ValueList detached = {0};
    Model *copy = NULL;
    if (model_encode(&bytes, &detached, &arena, model, &error) == STATUS_OK)
        require(model_decode(&copy, (Bytes){(const uint8_t *)bytes.data, bytes.length}, &error),
                &error, "writing");
    model_free(copy);
    text_free(&bytes);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    Model *model;
    if (model_decode(&model, (Bytes){data, size}, &error) != STATUS_OK)
        return 0;
    require(model_check_links(model, &error), &error, "reading");
    lint(model);
    /* The input's length chooses the options, so that a kept input replays as it ran. */
    Model *quantized = quantize_blindly(model, size);
    if (quantized) {
        require(model_check_links(quantized, &error), &error, "quantizing");
        write_and_read_back(quantized);
    }
    model_free(quantized);
    ChangeLog log = {0};
    PruneOptions options = {.shield = size & 1, .rescue = size & 2, .after_pass = check_after};
    if (model_prune(model, &options, &log, &error) == STATUS_OK)
        write_and_read_back(model);
    change_log_free(&log);
    model_free(model);
    return 0;
}

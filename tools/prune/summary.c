#include "tools/prune/summary.h"

#include "base/printable.h"
#include "io/io.h"
#include "ir/query.h"

enum { NAME_WIDTH = 22 };

Status model_size_measure(ModelSize *size, const Model *model, Error *error)
{
    *size = (ModelSize){0};
    for (size_t i = 0; i < model->nodes.count; i++)
        size->nodes += !model->nodes.items[i]->is_removed;
    for (size_t i = 0; i < model->values.count; i++)
        size->initializers += model->values.items[i]->initializer != NULL;
    return model_stored_size(&size->bytes, model, error);
}

static void append_pass(Text *text, const ChangeLog *log, size_t first)
{
    const Change *changes = log->changes.items;
    size_t others = 0;
    for (size_t i = first + 1; i < log->changes.count; i++)
        others += changes[i].pass == changes[first].pass;
    text_printf(text, "%-*s %s", NAME_WIDTH, changes[first].pass->name, changes[first].text);
    if (others > 0) {
        text_append(text, " (and ");
        text_append_count(text, others);
        text_append(text, " more)");
    }
    text_append(text, "\n");
}

/* Every change, or for each pass their number and the first. */
static void append_changes(Text *text, const ChangeLog *log, bool lists_all)
{
    Arena arena = {0};
    Table shown = {0};
    for (size_t i = 0; i < log->changes.count && !arena.failed; i++) {
        const Change *change = &log->changes.items[i];
        if (lists_all) {
            text_printf(text, "%-*s %s\n", NAME_WIDTH, change->pass->name, change->text);
        } else if (!table_get(&shown, change->pass->name)) {
            table_put(&shown, &arena, change->pass->name, change);
            append_pass(text, log, i);
        }
    }
    text->failed |= arena.failed;
    arena_free(&arena);
}

static void append_counts(Text *text, size_t before, size_t after, const char *noun)
{
    if (before != after) {
        text_append_count(text, before);
        text_append(text, " -> ");
    }
    text_append_count(text, after);
    text_printf(text, " %s%s, ", noun, plural(after));
}

/* "425 -> 318 nodes, 127 -> 150 initializers, 12.7 MB -> 12.6 MB" */
static void append_sizes(Text *text, const ModelSize *before, const ModelSize *after)
{
    append_counts(text, before->nodes, after->nodes, "node");
    append_counts(text, before->initializers, after->initializers, "initializer");
    if (before->bytes != after->bytes) {
        text_append_size(text, before->bytes);
        text_append(text, " -> ");
    }
    text_append_size(text, after->bytes);
}

static void append_verification(Text *text, const Verification *result, bool is_random)
{
    if (result->mismatch)
        text_printf(text, "verification failed: %s\n", result->mismatch);
    else if (result->verdict.outcome != OUTCOME_PASSED)
        text_printf(text, "not verified: %s\n", result->verdict.reason);
    else
        text_printf(text,
                    "verified %zu output%s on %zu %ssample%s; the largest difference is %.2g\n",
                    result->outputs, plural(result->outputs), result->samples,
                    is_random ? "random " : "", plural(result->samples), result->largest);
}

/* Vendors' tools ask for the tensors, or for the nodes that make them. */
static void append_cut(Text *text, const PortList *outputs)
{
    text_append(text, "the body ends at\n");
    for (size_t i = 0; i < outputs->count; i++) {
        const Value *value = outputs->items[i].value;
        text_append(text, "  ");
        text_append_printable(text, value->name);
        text_append(text, "  ");
        text_append_type(text, outputs->items[i].type);
        if (value->producer && value->producer->name[0]) {
            text_append(text, "  from ");
            text_append_printable(text, value->producer->name);
        }
        text_append(text, "\n");
    }
}

void text_append_summary(Text *text, const Summary *summary)
{
    const Settings *settings = summary->settings;
    const ChangeLog *log = &summary->result->log;
    append_changes(text, log, settings->dry_run || settings->verbose);
    if (log->changes.count == 0 && !sizes_are_given(&settings->pipeline.sizes))
        text_append(text, "found nothing to change\n");
    if (settings->takes_pixels)
        text_printf(text, "the pixels were prepared by %s\n", summary->pixels.assumptions);
    if (summary->result->decoder)
        append_cut(text, &summary->model->graph->outputs);
    if (summary->is_verified)
        append_verification(text, &summary->verification, summary->verified_on_noise);
    text_append(text, "wrote ");
    text_append_printable(text, summary->is_written ? settings->output : "nothing");
    text_append(text, ": ");
    append_sizes(text, &summary->before, &summary->after);
    text_append(text, "\n");
    if (summary->is_written && settings->decoder) {
        size_t nodes = summary->result->decoder->graph->node_count;
        text_append(text, "wrote ");
        text_append_printable(text, settings->decoder);
        text_printf(text, ": %zu node%s\n", nodes, plural(nodes));
    }
}

void text_append_passes(Text *text)
{
    for (size_t i = 0; prune_pass_at(i); i++)
        text_printf(text, "%-*s %s\n", NAME_WIDTH, prune_pass_at(i)->name,
                    prune_pass_at(i)->summary);
}

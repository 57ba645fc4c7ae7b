/* What is wrong with a model's shapes, in words. */
#include "base/printable.h"
#include "ir/query.h"
#include "tools/shapes/print.h"

enum { MOST_SHOWN = 5, MOST_STEPS = 12 };

static void append_rest(Text *text, size_t count, const char *what)
{
    if (count > MOST_SHOWN)
        text_printf(text, "and %zu more %s; --format json lists all\n", count - MOST_SHOWN, what);
}

static void append_place(Text *text, Arena *arena, const Facts *facts, Place place)
{
    if (!place.value)
        return;
    text_printf(text, "  '%s' is %s", printable(arena, place.value->name),
                fact_words(arena, fact_of(facts, place.value)));
    if (place.axis != WHOLE_SHAPE)
        text_printf(text, "; axis %zu arose as", place.axis);
    text_append(text, "\n");
    Trace trace = facts_trace(arena, facts, place);
    for (size_t i = 0; i < trace.count; i++) {
        bool is_shown = i == 0 || i + MOST_STEPS > trace.count;
        if (!is_shown && i > 1)
            continue;
        text_append(text, is_shown ? "    " : "    ...");
        if (is_shown)
            text_append_trace_step(text, &trace.items[i]);
        text_append(text, "\n");
    }
}

static void append_conflicts(Text *text, Arena *arena, const Facts *facts)
{
    const Notes *notes = facts_notes(facts);
    for (size_t i = 0; i < MIN(notes->conflicts.count, MOST_SHOWN); i++) {
        const Conflict *conflict = &notes->conflicts.items[i];
        text_printf(text, "\nconflict%s: %s %s\n",
                    conflict->in_branch ? " in a subgraph that may not run" : "",
                    node_words(arena, conflict->node), conflict->message);
        for (size_t side = 0; side < COUNT_OF(conflict->places); side++)
            append_place(text, arena, facts, conflict->places[side]);
    }
    append_rest(text, notes->conflicts.count, "conflicts");
}

static void append_loss(Text *text, Arena *arena, const Loss *loss)
{
    text_printf(text, "  %zu lost at %s", loss->values, node_words(arena, loss->node));
    if (loss->is_unknown_operator && loss->node->domain[0])
        text_printf(text, ", an unknown operator of the domain '%s'",
                    printable(arena, loss->node->domain));
    else if (loss->is_unknown_operator)
        text_append(text, ", an unknown operator");
    text_append(text, "\n");
}

static void append_losses(Text *text, Arena *arena, const Survey *survey)
{
    const Notes *notes = facts_notes(survey->facts);
    size_t unexplained = survey->classes[CLASS_UNKNOWN];
    for (size_t i = 0; i < notes->losses.count; i++) {
        unexplained -= notes->losses.items[i].values;
        if (i < MOST_SHOWN)
            append_loss(text, arena, &notes->losses.items[i]);
    }
    text_append(text, notes->losses.count > MOST_SHOWN ? "  " : "");
    append_rest(text, notes->losses.count, "such nodes");
    if (unexplained > 0)
        text_printf(text, "  %zu lost to an input without a shape, an undefined name or a cycle\n",
                    unexplained);
}

static void append_claims(Text *text, Arena *arena, const Facts *facts)
{
    const Notes *notes = facts_notes(facts);
    size_t count = 0;
    for (size_t i = 0; i < notes->claims.count; i++) {
        const Claim *claim = &notes->claims.items[i];
        if (count++ >= MOST_SHOWN)
            continue;
        text_printf(text, "%s%s declaration: '%s' is declared %s, but is %s\n",
                    count == 1 ? "\n" : "", claim_kind_name(claim->kind),
                    printable(arena, claim->value->name), type_words(arena, claim->declared),
                    fact_words(arena, fact_of(facts, claim->value)));
    }
    append_rest(text, count, "declarations");
}

void text_append_check(Text *text, Arena *arena, const Survey *survey, const CheckedRun *run)
{
    const ShapeCheck *check = &run->result;
    size_t wrong = check->mismatches.count;
    if (wrong > 0)
        text_printf(text, "\ncheck failed: %zu tensor%s not as in", wrong,
                    wrong == 1 ? " is" : "s are");
    else
        text_printf(text, "\ncheck passed: %zu tensor%s as in", check->compared,
                    check->compared == 1 ? " is" : "s are");
    text_printf(text, " %zu run%s on ONNX Runtime %s", check->runs, plural(check->runs),
                printable(arena, run->runtime_version));
    if (check->sizes.list.count > 0)
        text_append(text, check->runs > 1 ? ", the last at " : ", at ");
    text_append_bindings(text, &check->sizes);
    text_append(text, "\n");
    for (size_t i = 0; i < MIN(wrong, MOST_SHOWN); i++) {
        const Mismatch *mismatch = &check->mismatches.items[i];
        text_printf(text, "  '%s' was inferred as %s, but is %s\n",
                    printable(arena, mismatch->value->name),
                    fact_words(arena, fact_of(survey->facts, mismatch->value)), mismatch->actual);
    }
    append_rest(text, wrong, "tensors");
}

void text_append_problems(Text *text, Arena *arena, const Survey *survey)
{
    append_losses(text, arena, survey);
    append_claims(text, arena, survey->facts);
    append_conflicts(text, arena, survey->facts);
}

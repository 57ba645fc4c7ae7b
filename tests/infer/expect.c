#include "tests/infer/expect.h"

#include <ctype.h>

#include "ir/query.h"

static const char *without_numbers(const char *words)
{
    Text text = {0};
    while (*words) {
        size_t length = strncmp(words, "count", 5) == 0     ? 5
                        : strncmp(words, "unknown", 7) == 0 ? 7
                                                            : 0;
        text_append_bytes(&text, words, MAX(length, 1));
        words += MAX(length, 1);
        while (length > 0 && isdigit((unsigned char)*words))
            words++;
    }
    return text_finish(&text, &test_arena);
}

static const char *describe_fact(const Fact *fact)
{
    Text text = {0};
    size_t count = 0;
    text_append_fact(&text, fact);
    for (size_t i = 0; fact->elements && fact_static_count(&count, fact) && i < count; i++) {
        text_append(&text, i == 0 ? " = " : ",");
        text_append_expr(&text, fact->elements[i]);
    }
    return without_numbers(text_finish(&text, &test_arena));
}

static const char *describe_conflicts(const Facts *facts)
{
    const Notes *notes = facts_notes(facts);
    Text text = {0};
    for (size_t i = 0; i < notes->conflicts.count; i++) {
        const Conflict *conflict = &notes->conflicts.items[i];
        text_printf(&text, "%s%s: %s\n", node_label(conflict->node),
                    conflict->in_branch ? " (branch)" : "", conflict->message);
        for (size_t side = 0; side < COUNT_OF(conflict->places); side++) {
            Trace trace = facts_trace(&test_arena, facts, conflict->places[side]);
            text_append_trace(&text, &trace);
            text_append(&text, "\n");
        }
    }
    return text_finish(&text, &test_arena);
}

static void describe_notes(Inferred *inferred, const Notes *notes)
{
    Text conditions = {0}, claims = {0}, losses = {0};
    for (size_t i = 0; i < notes->conditions.count; i++)
        text_printf(&conditions, "%s\n", notes->conditions.items[i].message);
    for (size_t i = 0; i < notes->claims.count; i++)
        text_printf(&claims, "%s %s; ", claim_kind_name(notes->claims.items[i].kind),
                    notes->claims.items[i].value->name);
    for (size_t i = 0; i < notes->losses.count; i++) {
        const Loss *loss = &notes->losses.items[i];
        text_printf(&losses, "%s %zu%s; ", node_label(loss->node), loss->values,
                    loss->is_unknown_operator ? " unknown" : "");
    }
    inferred->conditions = text_finish(&conditions, &test_arena);
    inferred->claims = text_finish(&claims, &test_arena);
    inferred->losses = text_finish(&losses, &test_arena);
}

Inferred infer_sketch(const char *source)
{
    Model *model = sketch("%s", source);
    Facts *facts;
    assert_ok(facts_infer(&facts, model, &test_error));
    Inferred inferred = {.y = describe_fact(fact_of(facts, value_named(model, "y"))),
                         describe_conflicts(facts)};
    describe_notes(&inferred, facts_notes(facts));
    facts_free(facts);
    return inferred;
}

void assert_example(const Example *example)
{
    Inferred inferred = infer_sketch(example->source);
    ck_assert_msg(same_string(inferred.y, example->y), "%s\ngives %s, not %s", example->source,
                  inferred.y, example->y);
    ck_assert_str_eq(inferred.conflicts, "");
}

#include "lint/lint.h"
#include "tests/passes/expect.h"
#include "tests/passes/random_graph.h"

enum { BATCHES = 3, GRAPHS_PER_BATCH = 100 };

static void assert_nothing_left_to_repair(const Model *model, const char *label)
{
    Facts *facts;
    LintResult result;
    assert_ok(facts_infer(&facts, model, &test_error));
    assert_ok(lint_model(&result, model, facts, NULL, &test_error));
    for (size_t i = 0; i < result.findings.count; i++) {
        const Finding *finding = result.findings.items[i];
        ck_assert_msg(finding->severity != SEVERITY_ERROR &&
                          !(finding->fix && finding->fix->is_safe),
                      "%s: %s: %s", label, finding->rule->name, finding->message);
    }
    lint_result_free(&result);
    facts_free(facts);
}

START_TEST(random_graphs_keep_their_outputs)
{
    Runtime *runtime;
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    size_t nodes_before = 0, nodes_after = 0;
    for (int seed = _i * GRAPHS_PER_BATCH; seed < (_i + 1) * GRAPHS_PER_BATCH; seed++) {
        const char *label = arena_printf(&test_arena, "seed %d", seed);
        const char *source = random_graph((uint64_t)seed);
        Model *before = sketch("%s", source), *after = sketch("%s", source);
        prune_checked(after, NULL);
        assert_same_outputs(runtime, before, after, label);
        assert_nothing_left_to_repair(after, label);
        nodes_before += before->graph->node_count;
        nodes_after += after->graph->node_count;
    }
    ck_assert_uint_lt(nodes_after, nodes_before * 2 / 3);
    runtime_free(runtime);
}

/* No pass may count on another having run. */
START_TEST(any_choice_of_passes_is_safe)
{
    Runtime *runtime;
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    for (size_t i = 0; prune_pass_at(i); i++) {
        const char *names[] = {prune_pass_at(i)->name, "constant-nodes"};
        for (size_t count = 1; count <= COUNT_OF(names); count++) {
            const char *source = random_graph(2 * i + count);
            Model *before = sketch("%s", source), *after = sketch("%s", source);
            prune_checked(after, &(PruneOptions){.only = {names, count, count}});
            assert_same_outputs(runtime, before, after, names[0]);
        }
    }
    runtime_free(runtime);
}

TEST_CASE(random)
{
    tcase_add_loop_test(tcase, random_graphs_keep_their_outputs, 0, BATCHES);
    tcase_add_test(tcase, any_choice_of_passes_is_safe);
}

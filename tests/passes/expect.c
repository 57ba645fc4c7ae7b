#include "tests/passes/expect.h"

#include "base/random.h"
#include "compare/equality/verify.h"
#include "ir/check.h"

static Status check_ir(void *user, const Model *model, const Pass *pass, Error *error)
{
    (void)user;
    /* The first pass leaves the names to the second. */
    bool is_first = pass == prune_pass_at(0);
    Status status = is_first ? model_check_links(model, error) : model_check(model, error);
    return status == STATUS_OK ? status : error_prefix(error, "after %s", pass->name);
}

static const char *prune_once(size_t *changes, Model *model, const PruneOptions *options)
{
    ChangeLog log = {0};
    size_t edits = model->edits;
    assert_ok(model_prune(model, options, &log, &test_error));
    *changes = log.changes.count;
    ck_assert_msg((*changes > 0) == (model->edits != edits), "the log and the edits disagree");
    Text text = {0};
    for (size_t i = 0; i < log.changes.count; i++)
        text_printf(&text, "%s: %s\n", log.changes.items[i].pass->name, log.changes.items[i].text);
    for (size_t i = 0; i < log.warnings.count; i++)
        text_printf(&text, "warning: %s\n", log.warnings.items[i]);
    change_log_free(&log);
    return text_finish(&text, &test_arena);
}

const char *prune_checked(Model *model, const PruneOptions *options)
{
    PruneOptions checked = options ? *options : (PruneOptions){0};
    checked.after_pass = check_ir;
    size_t changes;
    const char *first = prune_once(&changes, model, &checked);
    const char *second = prune_once(&changes, model, &checked);
    ck_assert_msg(changes == 0, "a second run did more: %s", second);
    return first;
}

static const Tensor *noise(Random *random, const Type *type, int64_t varying_size)
{
    int64_t dims[MAX_RANK];
    for (size_t i = 0; i < type->rank; i++)
        dims[i] = type->dims[i].has_value ? type->dims[i].value : varying_size;
    Tensor *tensor = tensor_new(&test_arena, type->element, type->rank, dims);
    for (size_t i = 0; i < tensor->count; i++)
        if (element_is_float(type->element))
            tensor_set_real(tensor, i, random_normal(random));
        else
            tensor_set_int(tensor, i, ((int64_t)i + varying_size / 2) % 2);
    return tensor;
}

void assert_same_tensor(const Tensor *expected, const Tensor *actual, const char *name,
                        const char *label)
{
    Text reason = {0};
    double largest = 0;
    RoundingLimit limit = {.share = expected->type == ELEMENT_FLOAT16 ? 1e-2 : 1e-4};
    ck_assert_msg(tensors_agree(&reason, &largest, expected, actual, limit), "%s: %s\n%.1500s",
                  name, text_string(&reason), label);
}

static void compare_run(Session *const sessions[2], const TensorList *inputs, const char *label)
{
    Results results[2];
    for (size_t i = 0; i < 2; i++)
        if (session_run(&results[i], sessions[i], inputs, &test_error) != STATUS_OK)
            ck_abort_msg("%s: %s\n%.1500s", i ? "after" : "before", test_error.message, label);
    ck_assert_uint_eq(results[0].outputs.count, results[1].outputs.count);
    for (size_t i = 0; i < results[0].outputs.count; i++) {
        NamedTensor expected = results[0].outputs.items[i], actual = results[1].outputs.items[i];
        ck_assert_str_eq(expected.name, actual.name);
        assert_same_tensor(expected.tensor, actual.tensor, actual.name, label);
    }
    results_free(&results[0]);
    results_free(&results[1]);
}

void assert_same_outputs(Runtime *runtime, const Model *before, const Model *after,
                         const char *label)
{
    const SessionOptions plain = {.optimization = OPTIMIZE_NONE, .threads = 1};
    Session *sessions[2];
    for (size_t i = 0; i < 2; i++)
        if (session_open(&sessions[i], runtime, i ? after : before, &plain, &test_error))
            ck_abort_msg("%s: %s\n%.1500s", i ? "after" : "before", test_error.message, label);
    Random random = {1};
    for (int64_t size = 3; size > 0; size -= 2) {
        TensorList inputs = {0};
        for (size_t i = 0; i < after->graph->inputs.count; i++) {
            const Port *port = &after->graph->inputs.items[i];
            VECTOR_PUSH(&test_arena, &inputs,
                        (NamedTensor){port->value->name, noise(&random, port->type, size)});
        }
        compare_run(sessions, &inputs, label);
    }
    session_free(sessions[0]);
    session_free(sessions[1]);
}

void assert_examples(const char *preamble, const Example *examples, size_t count)
{
    Runtime *runtime;
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    for (const Example *example = examples; example < examples + count; example++) {
        Model *before = sketch("%s; %s; output y", preamble, example->statements);
        Model *after = sketch("%s; %s; output y", preamble, example->statements);
        prune_checked(after, NULL);
        const char *expected = example->operators ? example->operators : operators_of(before);
        ck_assert_msg(same_string(operators_of(after), expected), "'%s' became '%s', not '%s'",
                      example->statements, operators_of(after), expected);
        assert_same_outputs(runtime, before, after, example->statements);
    }
    runtime_free(runtime);
}

const char *constant_input(const Model *model, const char *name, size_t index)
{
    const Tensor *tensor = value_constant(node_input(node_making(model, name), index));
    ck_assert_msg(tensor, "input %zu for '%s' is not constant", index, name);
    Text text = {0};
    text_append(&text, "[");
    for (size_t i = 0; i < tensor->count; i++)
        text_printf(&text, "%s%g", i ? "," : "", tensor_real(tensor, i));
    text_append(&text, "]");
    return text_finish(&text, &test_arena);
}

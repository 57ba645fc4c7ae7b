#include "tools/cli/sizes.h"

#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static const struct {
    const char *option, *argument, *result;
} cases[] = {
    {"input", "x=2,3,8", "float32[2,3,8] float32[2,?] float32[2,3,8] "},
    {"input", "x=rows,5,8", "float32[rows,5,8] float32[rows,?] float32[?,?,?] "},
    {"dim", "batch=4", "float32[4,3,width] float32[4,m_dim1] float32[4,3,width] "},
    {"dim", "m_dim1=7", "float32[batch,3,width] float32[batch,7] float32[batch,3,width] "},
    {"input", "z=1", "the model has no input 'z'; it has 'x', 'm'"},
    {"dim", "bach=1", "the model has no dynamic size 'bach'; it has 'batch', 'width', 'm_dim1'"},
};

static Status parse(SizeOptions *options, Arena *arena, size_t index, Error *error)
{
    const Option *option = size_options;
    while (!same_string(option->name, cases[index].option))
        option++;
    OptionUse use = {option, cases[index].argument, (char *)options + option->offset, arena};
    return option->parse(&use, error);
}

static void append_types(Text *result, const PortList *ports)
{
    for (size_t i = 0; i < ports->count; i++) {
        text_append_type(result, ports->items[i].type);
        text_append(result, " ");
    }
}

typedef struct {
    const Model *model;
    size_t index;
} Trial;

/* A refusal is a result too, so that lack of memory cannot pass for a mistake of the user's. */
static Status set_sizes(Text *result, void *user, Error *error)
{
    const Trial *trial = user;
    Model *model;
    TRY(model_clone(&model, trial->model, error));
    Arena arena = {0};
    SizeOptions options = {0};
    Status status = parse(&options, &arena, trial->index, error);
    if (status == STATUS_OK)
        status = sizes_apply(model, &options, error);
    arena_free(&arena);
    if (status == STATUS_OK) {
        append_types(result, &model->graph->inputs);
        append_types(result, &model->graph->outputs);
    } else if (status == STATUS_INVALID) {
        text_append(result, error->message);
    }
    model_free(model);
    return status == STATUS_NO_MEMORY ? status : text_status(result, error);
}

START_TEST(sizes_are_set_or_refused_even_when_memory_runs_out)
{
    Trial trial = {sketch("input x float32[batch,3,width]; input m float32[batch,?]\n"
                          "y = Relu(x); output y float32[batch,3,width]"),
                   (size_t)_i};
    Text result = {0};
    assert_ok(set_sizes(&result, &trial, &test_error));
    ck_assert_str_eq(text_finish(&result, &test_arena), cases[_i].result);
    assert_survives_allocation_faults(set_sizes, &trial);
}
END_TEST

TEST_CASE(sizes)
{
    tcase_add_loop_test(tcase, sizes_are_set_or_refused_even_when_memory_runs_out, 0,
                        COUNT_OF(cases));
}

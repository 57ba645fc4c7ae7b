#include "compare/shapes.h"

#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

/* The runtime is given another model than the one inferred, so that there are mismatches. */
static const char source[] = "input x float32[n,3]; t = %s(x); s = Shape(t); output s";

typedef struct {
    Runtime *runtime;
    Model *inferred, *run;
    Facts *facts;
    TensorList inputs;
} Task;

static Status check_shapes(Text *result, void *user, Error *error)
{
    const Task *task = user;
    Model *probe;
    TRY(shape_probe_new(&probe, task->run, error));
    Arena arena = {0};
    Session *session = NULL;
    ShapeCheck check = {0};
    SessionOptions options = {.optimization = OPTIMIZE_NONE, .threads = 1};
    Status status = session_open(&session, task->runtime, probe, &options, error);
    if (status == STATUS_OK)
        status = shape_check_run(&check, &arena, session, task->inferred, task->facts,
                                 &task->inputs, error);
    if (status == STATUS_OK) {
        text_append_bindings(result, &check.sizes);
        for (size_t i = 0; i < check.mismatches.count; i++)
            text_printf(result, "; %s is %s", check.mismatches.items[i].value->name,
                        check.mismatches.items[i].actual);
    }
    session_free(session);
    arena_free(&arena);
    model_free(probe);
    return status;
}

START_TEST(a_shape_check_survives_running_out_of_memory)
{
    Task task = {.inferred = sketch(source, "Relu"), .run = sketch(source, "Transpose")};
    assert_ok(runtime_open(&task.runtime, NULL, &test_error));
    assert_ok(facts_infer(&task.facts, task.inferred, &test_error));
    Tensor *x = tensor_new(&test_arena, ELEMENT_FLOAT, 2, (int64_t[]){5, 3});
    VECTOR_PUSH(&test_arena, &task.inputs, (NamedTensor){"x", x});

    Text found = {0};
    assert_ok(check_shapes(&found, &task, &test_error));
    ck_assert_str_eq(text_string(&found), "n=5; t is float32[3,5]; s is int64[2] = 3,5");
    text_free(&found);
    assert_survives_allocation_faults(check_shapes, &task);
    facts_free(task.facts);
    runtime_free(task.runtime);
}
END_TEST

TEST_CASE(shapes)
{
    tcase_add_test(tcase, a_shape_check_survives_running_out_of_memory);
}

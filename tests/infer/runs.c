/*
 * Random dynamic graphs that compute with their own sizes, held against real runs. A graph grows a
 * step at a time and keeps the steps after which it still runs at some sizes.
 */
#include <inttypes.h>

#include "base/random.h"
#include "compare/shapes.h"
#include "infer/engine/engine.h"
#include "tests/infer/expect.h"

enum { SEEDS = 40, STEPS = 14, RUNS = 6, RANK = 3, LARGEST_SIDE = 12 };

/* Step i makes a float tensor ti of rank 3 or a list si of one integer. */
typedef struct {
    Random random;
    Text source;
    int step;
    VECTOR(int) tensors;
    VECTOR(int) sizes;
} Grower;

static int pick(Grower *grower, int low, int high)
{
    return (int)random_between(&grower->random, low, high);
}

static const char *pick_word(Grower *grower, const char *const *words, size_t count)
{
    return words[pick(grower, 0, (int)count - 1)];
}

static const char *fresh_name(Grower *grower)
{
    return arena_printf(&test_arena, "v%zu", grower->source.length);
}

static const char *number(Grower *grower, int64_t value)
{
    const char *name = fresh_name(grower);
    text_printf(&grower->source, "const %s int64[1] %" PRId64 "\n", name, value);
    return name;
}

static const char *any_tensor(Grower *grower)
{
    return arena_printf(&test_arena, "t%d",
                        grower->tensors.items[pick(grower, 0, (int)grower->tensors.count - 1)]);
}

static const char *any_size(Grower *grower)
{
    if (grower->sizes.count > 0 && pick(grower, 0, 1))
        return arena_printf(&test_arena, "s%d",
                            grower->sizes.items[pick(grower, 0, (int)grower->sizes.count - 1)]);
    const char *axis = number(grower, pick(grower, 0, RANK - 1)), *name = fresh_name(grower);
    text_printf(&grower->source, "%s_all = Shape(%s); %s = Gather(%s_all, %s)\n", name,
                any_tensor(grower), name, name, axis);
    return name;
}

static const char *any_integer(Grower *grower, int low, int high)
{
    return pick(grower, 0, 1) ? any_size(grower) : number(grower, pick(grower, low, high));
}

static const char *any_list(Grower *grower, int low, int high)
{
    const char *items[RANK];
    for (size_t i = 0; i < RANK; i++)
        items[i] = any_integer(grower, low, high);
    const char *name = fresh_name(grower);
    text_printf(&grower->source, "%s = Concat(%s, %s, %s) axis=0\n", name, items[0], items[1],
                items[2]);
    return name;
}

static void grow_size(Grower *grower)
{
    static const char *const operators[] = {"Add", "Sub", "Min", "Max", "Mul", "Div", "Mod"};
    static const char *const factors[] = {"0.5", "1.5", "3", "0.3", "-2", "7"};
    static const char *const roundings[] = {"Floor", "Ceil", "Identity", "Abs"};
    Text *source = &grower->source;
    int i = grower->step, choice = pick(grower, 0, 9);
    const char *a = any_size(grower);
    const char *b = choice < 4 || choice > 6
                        ? any_integer(grower, -3, 5)
                        : number(grower, pick(grower, 0, 3) ? pick(grower, 1, 4) : -2);
    if (choice < (int)COUNT_OF(operators)) {
        text_printf(source, "s%d = %s(%s, %s)\n", i, operators[choice], a, b);
    } else if (choice == (int)COUNT_OF(operators)) {
        text_printf(source, "c%d = Less(%s, %s); s%d = Where(c%d, %s, %s)\n", i, a, b, i, i, b, a);
    } else {
        text_printf(source, "const k%d float32[] %s\n", i,
                    pick_word(grower, factors, COUNT_OF(factors)));
        text_printf(source, "f%d = Cast(%s) to=float32; g%d = %s(f%d, k%d)\n", i, a, i,
                    pick(grower, 0, 1) ? "Mul" : "Div", i, i);
        text_printf(source, "r%d = %s(g%d); s%d = Cast(r%d) to=int64\n", i,
                    pick_word(grower, roundings, COUNT_OF(roundings)), i, i, i);
    }
}

static void grow_slice(Grower *grower, const char *x)
{
    int step = pick(grower, 0, 2) ? pick(grower, 1, 3) : pick(grower, -2, -1);
    const char *start = any_integer(grower, -4, 4);
    const char *end = pick(grower, 0, 2) ? any_integer(grower, -4, 8)
                                         : number(grower, step > 0 ? INT64_MAX : -INT64_MAX);
    const char *axis = number(grower, pick(grower, 0, RANK - 1)), *steps = number(grower, step);
    text_printf(&grower->source, "t%d = Slice(%s, %s, %s, %s, %s)\n", grower->step, x, start, end,
                axis, steps);
}

static void grow_reshape(Grower *grower, const char *x)
{
    const char *target = any_list(grower, -1, 2);
    text_printf(&grower->source, "t%d = %s(%s, %s)\n", grower->step,
                pick(grower, 0, 3) ? "Reshape" : "Expand", x, target);
}

/* ONNX Runtime joins and multiplies empty tensors that do not fit, so these are padded first. */
static const char *never_empty(Grower *grower, const char *x)
{
    const char *name = fresh_name(grower);
    text_printf(&grower->source, "const %s_pads int64[6] 1 1 1 0 0 0; %s = Pad(%s, %s_pads)\n",
                name, name, x, name);
    return name;
}

static void grow_join(Grower *grower, const char *x)
{
    static const char *const joins[] = {"Add", "MatMul", "Concat", "Concat"};
    const char *other = any_tensor(grower), *join = pick_word(grower, joins, COUNT_OF(joins));
    if (!same_string(join, "Add")) {
        x = never_empty(grower, x);
        other = never_empty(grower, other);
    }
    text_printf(&grower->source, "t%d = %s(%s, %s)", grower->step, join, x, other);
    if (same_string(join, "Concat"))
        text_printf(&grower->source, " axis=%d", pick(grower, 0, RANK - 1));
    text_append(&grower->source, "\n");
}

static void grow_window(Grower *grower, const char *x)
{
    int kernel = pick(grower, 1, 3), stride = pick(grower, 1, 3),
        before = pick(grower, 0, kernel - 1);
    text_printf(&grower->source,
                "t%d = MaxPool(%s) kernel_shape=[%d] strides=[%d] pads=[%d,%d] ceil_mode=%d\n",
                grower->step, x, kernel, stride, before, kernel - 1 - before, pick(grower, 0, 1));
}

static void grow_resize(Grower *grower, const char *x)
{
    static const char *const scales[] = {"2", "0.5", "1.25", "0.7"};
    int i = grower->step;
    text_printf(&grower->source, "const k%d float32[3] 1 1 %s; t%d = Resize(%s, _, k%d)\n", i,
                pick_word(grower, scales, COUNT_OF(scales)), i, x, i);
}

static void grow_split(Grower *grower, const char *x)
{
    int i = grower->step;
    text_printf(&grower->source,
                "u%d = Transpose(%s) perm=[0,2,1]; o%d, t%d = Split(u%d) axis=%d num_outputs=2\n",
                i, x, i, i, i, pick(grower, 0, RANK - 1));
}

static void grow_selection(Grower *grower, const char *x)
{
    int i = grower->step;
    const char *first = number(grower, 0);
    text_printf(&grower->source,
                "p%d = Relu(%s); z%d = NonZero(p%d); f%d = Cast(z%d) to=float32; t%d = "
                "Unsqueeze(f%d, %s)\n",
                i, x, i, i, i, i, i, i, first);
}

static void grow_branch(Grower *grower, const char *x)
{
    int i = grower->step;
    const char *a = any_size(grower), *b = any_integer(grower, 1, 4);
    text_printf(&grower->source,
                "c%d = Equal(%s, %s); t%d = If(c%d) then_branch={ a%d = Mul(%s, %s); output a%d }"
                " else_branch={ b%d = Relu(%s); output b%d }\n",
                i, a, b, i, i, i, x, any_tensor(grower), i, i, x, i);
}

static void (*const tensor_steps[])(Grower *, const char *) = {
    grow_slice,  grow_slice,  grow_reshape, grow_reshape,   grow_join,  grow_join,
    grow_window, grow_resize, grow_split,   grow_selection, grow_branch};

static TensorList random_input(Random *random, Arena *arena)
{
    int64_t dims[RANK];
    for (size_t axis = 0; axis < RANK; axis++)
        dims[axis] =
            random_between(random, 1, axis == 0 || random_between(random, 0, 1) ? 3 : LARGEST_SIDE);
    Tensor *tensor = tensor_new(arena, ELEMENT_FLOAT, RANK, dims);
    for (size_t i = 0; i < tensor->count; i++)
        tensor_set_real(tensor, i, random_normal(random));
    TensorList inputs = {0};
    VECTOR_PUSH(arena, &inputs, (NamedTensor){"t0", tensor});
    return inputs;
}

/* Sizes too small for a pool's window, or for a Reshape's shares, are ruled out by a condition. */
static bool is_too_small(const Facts *facts, const Bindings *sizes)
{
    for (size_t i = 0; i < facts->demands.count; i++) {
        const Demand *demand = &facts->demands.items[i];
        if (demand->kind == DEMAND_AT_LEAST && !demand_holds(demand, sizes) &&
            (node_is(demand->node, "MaxPool") || node_is(demand->node, "Reshape")))
            return true;
    }
    return false;
}

/* What is wrong with the facts, given that the model ran; or NULL. */
static const char *find_fault(const Facts *facts, const ShapeCheck *check)
{
    if (check->mismatches.count > 0)
        return arena_printf(&test_arena, "%s is %s", check->mismatches.items[0].value->name,
                            check->mismatches.items[0].actual);
    for (size_t i = 0; i < facts->notes.conflicts.count; i++) {
        if (!facts->notes.conflicts.items[i].in_branch)
            return facts->notes.conflicts.items[i].message;
    }
    for (size_t i = 0; i < facts->demands.count; i++) {
        if (!demand_holds(&facts->demands.items[i], &check->sizes))
            return arena_printf(&test_arena, "%s demands too much",
                                node_label(facts->demands.items[i].node));
    }
    return NULL;
}

static bool runs_as_inferred(Runtime *runtime, const char *source, uint64_t seed)
{
    Model *model, *probe;
    Facts *facts;
    Session *session = NULL;
    assert_ok(sketch_parse(&model, source, &test_error));
    assert_ok(facts_infer(&facts, model, &test_error));
    assert_ok(shape_probe_new(&probe, model, &test_error));
    SessionOptions options = {.optimization = OPTIMIZE_NONE, .threads = 1};
    bool loads = session_open(&session, runtime, probe, &options, &test_error) == STATUS_OK;
    Arena arena = {0};
    Random random = {seed};
    ShapeCheck check = {0};
    for (size_t run = 0; run < RUNS && loads; run++) {
        TensorList inputs = random_input(&random, &arena);
        if (shape_check_run(&check, &arena, session, model, facts, &inputs, &test_error) !=
            STATUS_OK)
            continue;
        const char *fault = is_too_small(facts, &check.sizes) ? NULL : find_fault(facts, &check);
        check.mismatches.count = 0;
        if (fault) {
            Text sizes = {0};
            text_append_bindings(&sizes, &check.sizes);
            ck_abort_msg("at %s, %s, in:\n%s", text_string(&sizes), fault, source);
        }
    }
    arena_free(&arena);
    session_free(session);
    facts_free(facts);
    model_free(probe);
    model_free(model);
    return check.runs > 0;
}

static size_t grow_graph(Runtime *runtime, uint64_t seed)
{
    Grower grower = {.random = {seed}};
    text_append(&grower.source, "opset 18; input t0 float32[n,h,w]\n");
    VECTOR_PUSH(&test_arena, &grower.tensors, 0);
    for (grower.step = 1; grower.step <= STEPS; grower.step++) {
        size_t length = grower.source.length;
        bool is_size = pick(&grower, 0, 2) == 0;
        const char *operand = any_tensor(&grower);
        if (is_size)
            grow_size(&grower);
        else
            tensor_steps[pick(&grower, 0, COUNT_OF(tensor_steps) - 1)](&grower, operand);
        if (!runs_as_inferred(runtime, text_string(&grower.source), seed))
            text_truncate(&grower.source, length);
        else if (is_size)
            VECTOR_PUSH(&test_arena, &grower.sizes, grower.step);
        else
            VECTOR_PUSH(&test_arena, &grower.tensors, grower.step);
    }
    text_free(&grower.source);
    return grower.tensors.count + grower.sizes.count - 1;
}

START_TEST(random_graphs_run_as_inferred)
{
    Runtime *runtime;
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    size_t kept = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        kept += grow_graph(runtime, seed);
    ck_assert_uint_gt(kept, SEEDS * STEPS / 2);
    runtime_free(runtime);
}
END_TEST

TEST_CASE(runs)
{
    tcase_add_test(tcase, random_graphs_run_as_inferred);
}

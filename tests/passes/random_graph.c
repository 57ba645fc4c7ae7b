#include "tests/passes/random_graph.h"

enum { STEPS = 24 };

/* An index into the sizes as ONNX's axis, counted from either end. */
static int axis_for(Author *author, const Activation *x, int index)
{
    return pick(author, 0, 1) ? index + 1 : index - x->rank;
}

static void apply_unary(Author *author, Activation *x)
{
    const char *call = CHOOSE(author, "Tanh(%s)", "Relu(%s)", "Neg(%s)", "Identity(%s)",
                              "Dropout(%s)", "Cast(%s) to=float32", "Concat(%s) axis=1");
    x->name = node(author, FORMAT(call, x->name));
}

static void apply_arithmetic(Author *author, Activation *x)
{
    int dims[MOST_AXES], rank = pick(author, 0, x->rank);
    for (int i = 0; i < rank; i++)
        dims[i] = pick(author, 0, 1) ? x->dims[x->rank - rank + i] : 1;
    const char *op_type = CHOOSE(author, "Add", "Sub", "Mul", "Div");
    bool divides = same_string(op_type, "Div");
    const char *contents =
        divides ? CHOOSE(author, "1", "2") : CHOOSE(author, "0", "1", "~1", "~1");
    const char *k = constant(author, FORMAT("float32[%s] %s", joined(dims, rank, ","), contents));
    bool swaps = !divides && pick(author, 0, 2) == 0;
    x->name = node(author, FORMAT("%s(%s, %s)", op_type, swaps ? k : x->name, swaps ? x->name : k));
}

static void apply_reshape(Author *author, Activation *x)
{
    const char *data = x->name;
    int left = count_of(x);
    x->rank = pick(author, 1, MOST_AXES - 1);
    for (int i = 0; i < x->rank; i++) {
        int size = pick(author, 1, 4);
        x->dims[i] = i == x->rank - 1 ? left : left % size == 0 ? size : 1;
        left /= x->dims[i];
    }
    const char *rest =
        constant(author, FORMAT("int64[%d] %s", x->rank, joined(x->dims, x->rank, " ")));
    const char *batch = pick(author, 0, 1) ? integer(author, pick(author, -1, 0))
                                           : node(author, FORMAT("Shape(%s) end=1", data));
    const char *target = node(author, FORMAT("Concat(%s, %s) axis=0", batch, rest));
    x->name = node(author, FORMAT("Reshape(%s, %s)", data, target));
}

static void apply_unsqueeze(Author *author, Activation *x)
{
    if (x->rank == MOST_AXES)
        return;
    int index = pick(author, 0, x->rank++);
    memmove(&x->dims[index + 1], &x->dims[index], (size_t)(x->rank - 1 - index) * sizeof(int));
    x->dims[index] = 1;
    const char *axes = integer(author, axis_for(author, x, index));
    x->name = node(author, FORMAT("Unsqueeze(%s, %s)", x->name, axes));
}

static void drop_axis(Author *author, Activation *x)
{
    if (x->rank == 1)
        return;
    int index = pick(author, 0, x->rank - 1), axis = axis_for(author, x, index);
    if (x->dims[index] == 1)
        x->name = node(author, FORMAT("Squeeze(%s, %s)", x->name, integer(author, axis)));
    else if (pick(author, 0, 1))
        x->name = node(author, FORMAT("ReduceMean(%s) axes=[%d] keepdims=0", x->name, axis));
    else
        x->name = node(author, FORMAT("Gather(%s, %s) axis=%d", x->name,
                                      constant(author, "int64[] -1"), axis));
    memmove(&x->dims[index], &x->dims[index + 1], (size_t)(--x->rank - index) * sizeof(int));
}

static void apply_transpose(Author *author, Activation *x)
{
    int order[MOST_AXES] = {1, 2, 3, 4};
    int a = pick(author, 0, x->rank - 1), b = pick(author, 0, x->rank - 1), size = x->dims[a];
    order[a] = b + 1;
    order[b] = a + 1;
    x->dims[a] = x->dims[b];
    x->dims[b] = size;
    x->name =
        node(author, FORMAT("Transpose(%s) perm=[0,%s]", x->name, joined(order, x->rank, ",")));
}

static void apply_slice(Author *author, Activation *x)
{
    int index = pick(author, 0, x->rank - 1), size = x->dims[index], step = pick(author, 1, 2);
    int start = pick(author, 0, size / 3), end = pick(author, size - size / 3, size + 1);
    x->dims[index] = (MIN(end, size) - start + step - 1) / step;
    const char *starts = integer(author, pick(author, 0, 3) ? start : start - size);
    const char *ends = integer(author, end);
    const char *axes = integer(author, axis_for(author, x, index));
    x->name = node(author, FORMAT("Slice(%s, %s, %s, %s, %s)", x->name, starts, ends, axes,
                                  integer(author, step)));
}

static void apply_concat(Author *author, Activation *x)
{
    if (count_of(x) > MOST_ELEMENTS)
        return;
    Activation other = *x;
    apply_unary(author, &other);
    int index = pick(author, 0, x->rank - 1);
    x->dims[index] *= 2;
    x->name = node(
        author, FORMAT("Concat(%s, %s) axis=%d", x->name, other.name, axis_for(author, x, index)));
}

static void apply_pad(Author *author, Activation *x)
{
    if (count_of(x) > MOST_ELEMENTS)
        return;
    int pads[2 * (MOST_AXES + 1)] = {0}, count = 2 * (x->rank + 1),
                              index = pick(author, 0, x->rank - 1);
    pads[index + 1] = pick(author, 0, 1);
    pads[x->rank + index + 2] = pick(author, 0, 2);
    x->dims[index] += pads[index + 1] + pads[x->rank + index + 2];
    const char *amounts = constant(author, FORMAT("int64[%d] %s", count, joined(pads, count, " ")));
    x->name = node(author, FORMAT("Pad(%s, %s)", x->name, amounts));
}

static void apply_layer(Author *author, Activation *x)
{
    int channels = pick(author, 1, 4);
    if (x->rank == 1 || pick(author, 0, 2) == 0) {
        int *last = &x->dims[x->rank - 1];
        const char *weight = constant(author, FORMAT("float32[%d,%d] ~0.4", *last, channels));
        *last = channels;
        x->name = node(author, FORMAT("MatMul(%s, %s)", x->name, weight));
        return;
    }
    const char *kernel = x->rank == 2 ? "1" : x->rank == 3 ? "1,1" : "1,1,1";
    const char *weight =
        constant(author, FORMAT("float32[%d,%d,%s] ~0.4", channels, x->dims[0], kernel));
    const char *bias =
        pick(author, 0, 1) ? constant(author, FORMAT("float32[%d] 0.5", channels)) : "_";
    x->dims[0] = channels;
    x->name = node(author, FORMAT("Conv(%s, %s, %s)", x->name, weight, bias));
}

static void apply_norm(Author *author, Activation *x)
{
    const char *gain = constant(author, FORMAT("float32[%d] ~1", x->dims[0]));
    const char *variance = constant(author, FORMAT("float32[%d] 2", x->dims[0]));
    x->name = node(author, FORMAT("BatchNormalization(%s, %s, %s, %s, %s)", x->name, gain, variance,
                                  gain, variance));
}

static void apply_twice(Author *author, Activation *x)
{
    Activation other = *x;
    apply_unary(author, x);
    apply_arithmetic(author, &other);
    x->name = node(author, FORMAT("Add(%s, %s)", x->name, other.name));
}

static void write_branch(Author *author, const char *attribute, Activation x)
{
    text_printf(&author->text, " %s={\n", attribute);
    for (int i = pick(author, 0, 2); i > 0; i--)
        apply_arithmetic(author, &x);
    apply_unary(author, &x);
    text_printf(&author->text, "output %s }", x.name);
}

static void apply_if(Author *author, Activation *x)
{
    int axis = pick(author, 0, 1);
    const char *size = node(author, FORMAT("Shape(%s) start=%d end=%d", x->name, axis, axis + 1));
    const char *condition = node(author, FORMAT("Greater(%s, %s)", size, integer(author, 2)));
    const char *result = FORMAT("v%d", author->names++);
    text_printf(&author->text, "%s = If(%s)", result, condition);
    write_branch(author, "then_branch", *x);
    write_branch(author, "else_branch", *x);
    text_append(&author->text, "\n");
    x->name = result;
}

static AuthorStep *const steps[] = {
    apply_unary,     apply_arithmetic, apply_reshape, apply_unsqueeze, drop_axis,
    apply_transpose, apply_slice,      apply_concat,  apply_pad,       apply_layer,
    apply_norm,      apply_twice,      apply_if,
};

void apply_any_step(Author *author, Activation *x)
{
    steps[pick(author, 0, COUNT_OF(steps) - 1)](author, x);
}

const char *random_graph(uint64_t seed)
{
    Author author = {.random = {seed}};
    Activation x = {"x", 3, {4, 3, 6}};
    text_append(&author.text, "input x float32[n,4,3,6]\n");
    /* Each graph favours a few neighbouring kinds, so that they meet each other. */
    int first = pick(&author, 0, COUNT_OF(steps) - 1), spread = pick(&author, 2, COUNT_OF(steps));
    for (int i = 0; i < STEPS; i++) {
        Activation earlier = x;
        steps[(size_t)(first + pick(&author, 0, spread)) % COUNT_OF(steps)](&author, &x);
        int fate = x.name == earlier.name ? -1 : pick(&author, 0, 11);
        if (fate == 0 || fate == 1)
            text_printf(&author.text, "output %s\n", x.name);
        if (fate == 1 || fate == 2)
            x = earlier;
    }
    apply_unary(&author, &x);
    text_printf(&author.text, "output %s\n", x.name);
    return text_finish(&author.text, &test_arena);
}

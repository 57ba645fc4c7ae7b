#include "tests/hunt/random_network.h"

#include "tests/hunt/idioms.h"
#include "tests/passes/random_graph.h"

enum { STEPS = 9, CHANNELS = 0, HEIGHT = 1, WIDTH = 2, IMAGE_RANK = 3, LEAST_SIDE = 4 };

static void convolve(Author *author, Activation *x, int channels, int kernel, int pad)
{
    int groups = channels == x->dims[CHANNELS] && pick(author, 0, 3) == 0 ? channels : 1;
    const char *weight =
        constant(author, FORMAT("float32[%d,%d,%d,%d] ~%g", channels, x->dims[CHANNELS] / groups,
                                kernel, kernel, 0.5 / kernel));
    const char *bias =
        pick(author, 0, 2) ? constant(author, FORMAT("float32[%d] ~0.3", channels)) : "_";
    x->name = node(author, FORMAT("Conv(%s, %s, %s) group=%d pads=[%d,%d,%d,%d]", x->name, weight,
                                  bias, groups, pad, pad, pad, pad));
    x->dims[CHANNELS] = channels;
    x->dims[HEIGHT] += 2 * pad + 1 - kernel;
    x->dims[WIDTH] += 2 * pad + 1 - kernel;
}

static void apply_conv(Author *author, Activation *x)
{
    int pad = pick(author, 0, 1);
    convolve(author, x, 4 * pick(author, 1, 2), 2 * pad + 1, pad);
}

static void apply_activation(Author *author, Activation *x)
{
    const char *low = constant(author, "float32[] 0"), *high = constant(author, "float32[] 6");
    const char *call = CHOOSE(author, "Relu(%s)", "LeakyRelu(%s) alpha=0.1", "Sigmoid(%s)",
                              "HardSwish(%s)", "HardSigmoid(%s)", "Softmax(%s) axis=1",
                              "Softmax(%s)", FORMAT("Clip(%%s, %s, %s)", low, high));
    const char *result = node(author, FORMAT(call, x->name));
    x->name = pick(author, 0, 3) ? result : node(author, FORMAT("Mul(%s, %s)", x->name, result));
}

static void apply_border(Author *author, Activation *x)
{
    int before = pick(author, 0, 1), after = pick(author, 1, 2);
    const char *pads =
        constant(author, FORMAT("int64[8] 0 0 %d %d 0 0 %d %d", before, before, after, after));
    x->name = node(author, FORMAT("Pad(%s, %s) mode=\"%s\"", x->name, pads,
                                  CHOOSE(author, "constant", "constant", "edge", "reflect")));
    x->dims[HEIGHT] += before + after;
    x->dims[WIDTH] += before + after;
}

static void apply_pool(Author *author, Activation *x)
{
    if (pick(author, 0, 1))
        apply_border(author, x);
    int kernel = pick(author, 2, 3), stride = pick(author, 1, 2), pad = pick(author, 0, 1);
    int rounds_up = pick(author, 0, 2) == 0;
    /* Runtimes disagree on what an overhanging window counts. */
    const char *call =
        CHOOSE(author, "MaxPool(%s)", "MaxPool(%s)", "AveragePool(%s)",
               rounds_up ? "AveragePool(%s)" : "AveragePool(%s) count_include_pad=1");
    x->name = node(author,
                   FORMAT("%s kernel_shape=[%d,%d] strides=[%d,%d] pads=[%d,%d,%d,%d] ceil_mode=%d",
                          FORMAT(call, x->name), kernel, kernel, stride, stride, pad, pad, pad, pad,
                          rounds_up));
    for (int axis = HEIGHT; axis <= WIDTH; axis++) {
        int count = (x->dims[axis] + 2 * pad - kernel + rounds_up * (stride - 1)) / stride + 1;
        x->dims[axis] = count - ((count - 1) * stride >= x->dims[axis] + pad);
    }
}

/* One padded tensor, which a Conv and a pool both read. */
static void apply_reduction_cell(Author *author, Activation *x)
{
    apply_border(author, x);
    const char *pooled = node(author, FORMAT("%s(%s) kernel_shape=[3,3]",
                                             CHOOSE(author, "MaxPool", "AveragePool"), x->name));
    convolve(author, x, x->dims[CHANNELS], 3, 0);
    x->name = node(author, FORMAT("Add(%s, %s)", x->name, pooled));
}

static void apply_resize(Author *author, Activation *x)
{
    bool grows = x->dims[HEIGHT] * x->dims[WIDTH] <= 36;
    const char *scales = constant(author, grows ? "float32[4] 1 1 2 2" : "float32[4] 1 1 0.5 0.5");
    x->name = node(author, FORMAT("Resize(%s, _, %s) mode=\"%s\"", x->name, scales,
                                  CHOOSE(author, "nearest", "linear", "cubic")));
    for (int axis = HEIGHT; axis <= WIDTH; axis++)
        x->dims[axis] = grows ? 2 * x->dims[axis] : x->dims[axis] / 2;
}

static void apply_residual(Author *author, Activation *x)
{
    Activation branch = *x;
    convolve(author, &branch, x->dims[CHANNELS], 1, 0);
    if (pick(author, 0, 1))
        apply_activation(author, &branch);
    if (pick(author, 0, 2) == 0)
        branch.name = node(author, FORMAT("GlobalAveragePool(%s)", branch.name));
    x->name = node(author, FORMAT("%s(%s, %s)", CHOOSE(author, "Add", "Add", "Mul", "Sub"), x->name,
                                  branch.name));
}

static void apply_split(Author *author, Activation *x)
{
    int channels = x->dims[CHANNELS];
    if (channels < 2)
        return;
    const char *sizes =
        constant(author, FORMAT("int64[2] %d %d", channels / 2, channels - channels / 2));
    const char *kept = FORMAT("v%d", author->names++);
    Activation part = *x;
    part.name = FORMAT("v%d", author->names++);
    part.dims[CHANNELS] = channels - channels / 2;
    text_printf(&author->text, "%s, %s = Split(%s, %s) axis=1\n", kept, part.name, x->name, sizes);
    apply_residual(author, &part);
    x->name = node(author, FORMAT("Concat(%s, %s) axis=1", kept, part.name));
}

static const char *reshape(Author *author, const char *name, const char *target)
{
    return node(author, FORMAT("Reshape(%s, %s)", name, constant(author, target)));
}

/* A transformer's block, on the pixels as tokens. */
static void apply_block(Author *author, Activation *x)
{
    int width = x->dims[CHANNELS], tokens = x->dims[HEIGHT] * x->dims[WIDTH];
    const char *flat = reshape(author, x->name, FORMAT("int64[3] 0 %d %d", width, tokens));
    const char *rows = node(author, FORMAT("Transpose(%s) perm=[0,2,1]", flat));
    const char *matrix = constant(author, FORMAT("float32[%d,%d] ~0.4", width, width));
    const char *mixed = node(author, FORMAT("MatMul(%s, %s)", rows, matrix));
    if (pick(author, 0, 1)) {
        const char *scores = node(author, FORMAT("MatMul(%s, %s)", mixed, flat));
        mixed = node(author,
                     FORMAT("MatMul(%s, %s)", node(author, FORMAT("Softmax(%s)", scores)), rows));
    }
    const char *sum = node(author, FORMAT("Add(%s, %s)", rows, mixed));
    bool is_whole = pick(author, 0, 3) == 0;
    const char *gain = constant(
        author, FORMAT("float32[%s%d] ~1",
                       is_whole ? FORMAT("%d,", tokens) : CHOOSE(author, "", "1,1,"), width));
    const char *norm = node(author, FORMAT("LayerNormalization(%s, %s, %s) axis=%d", sum, gain,
                                           gain, is_whole ? 1 : -1));
    x->name = reshape(author, node(author, FORMAT("Transpose(%s) perm=[0,2,1]", norm)),
                      FORMAT("int64[4] 0 %s", joined(x->dims, IMAGE_RANK, " ")));
}

static void apply_head(Author *author, Activation *x)
{
    const char *flat = node(author, FORMAT("Flatten(%s)", x->name));
    const char *matrix = constant(author, FORMAT("float32[%d,6] ~0.2", count_of(x)));
    const char *bias = constant(author, "float32[6] ~1");
    *x = (Activation){node(author, FORMAT("Gemm(%s, %s, %s)", flat, matrix, bias)), 1, {6}};
}

static bool is_image(const Activation *x)
{
    return x->rank == IMAGE_RANK && MIN(x->dims[HEIGHT], x->dims[WIDTH]) >= LEAST_SIDE;
}

const char *random_network(uint64_t seed)
{
    static AuthorStep *const steps[] = {
        apply_conv,   apply_conv,     apply_activation, apply_pool,  apply_reduction_cell,
        apply_resize, apply_border,   apply_residual,   apply_split, apply_block,
        apply_idiom,  apply_idiom,    apply_idiom,      apply_idiom, apply_idiom,
        apply_idiom,  apply_any_step, apply_any_step,
    };
    Author author = {.random = {seed}};
    Activation x = {"x", IMAGE_RANK, {4, 7, 8}};
    text_printf(&author.text, "input x float32[%s,4,7,8]\n", CHOOSE(&author, "n", "1", "2"));
    apply_conv(&author, &x);
    apply_activation(&author, &x);
    apply_conv(&author, &x);
    for (int i = 0; i < STEPS; i++) {
        const char *earlier = x.name;
        (is_image(&x) ? steps[pick(&author, 0, COUNT_OF(steps) - 1)] : apply_any_step)(&author, &x);
        if (x.name != earlier && pick(&author, 0, 9) == 0)
            text_printf(&author.text, "output %s\n", node(&author, FORMAT("Identity(%s)", x.name)));
    }
    if (pick(&author, 0, 1))
        apply_head(&author, &x);
    text_printf(&author.text, "output %s\n", x.name);
    return text_finish(&author.text, &test_arena);
}

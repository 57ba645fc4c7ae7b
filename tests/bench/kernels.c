/*
 * Fits the rates of target/kernel_times.c, and prints them as that file's table.
 *
 * A kernel's time is what one more of it adds to a chain, so the runtime's own overhead and the
 * conversions at the chain's ends cancel. Times are the least of several, in this thread's CPU
 * time.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "runtime/runtime.h"
#include "target/conv_kernels.h"
#include "tests/support/sketch.h"

enum {
    SHORT_CHAIN = 2,
    LONG_CHAIN = 6,
    RUNS = 12,
    ROUNDS = 16,
    SWEEPS = 20000,
    RATES = 5,
    MOST_SIZES = 64
};

typedef enum { CONV, ROWS, STEPS, ELEMENTS } Shape;

typedef struct {
    int channels, side, kernel, groups;
    bool is_line; /* a Conv with one spatial axis */
} Size;

#define GROUPED(channels, side, kernel, groups)                                                    \
    {                                                                                              \
        channels, side, kernel, groups, false                                                      \
    }
#define DENSE(channels, side, kernel) GROUPED(channels, side, kernel, 1)
#define DEPTHWISE(channels, side, kernel) GROUPED(channels, side, kernel, channels)
#define LINE(channels, length, kernel, groups)                                                     \
    {                                                                                              \
        channels, length, kernel, groups, true                                                     \
    }
#define SIZE(channels, side) DENSE(channels, side, 1)

/*
 * In a link, < is its input, > its output and # its number. After a $, C is the channels, S the
 * side, G the gates, N the groups and D their depth. M, K and P list a Conv's map, kernel and
 * padding.
 */
#define ROUND(from, to)                                                                            \
    "q" to " = QuantizeLinear(" from ", s, z); " to " = DequantizeLinear(q" to ", s, z)\n"
#define GRID "const s float32[] 0.05; const z uint8[] 128\n"
#define FLOAT_WEIGHT(dims) "const w float32[" dims "] ~0.05\n"
#define INTEGER_WEIGHT(dims)                                                                       \
    GRID "const i int8[" dims "] 3; const t float32[] 0.001; const o int8[] 0\n"
#define WEIGHT "w# = DequantizeLinear(i, t, o)\n"
#define SETTINGS " pads=[$P,$P] group=$N\n"
#define IN_FLOAT false, FLOAT_WEIGHT("$C,$D,$K"), "> = Conv(<, w)" SETTINGS
#define ON_INTEGERS                                                                                \
    true, INTEGER_WEIGHT("$C,$D,$K"), WEIGHT "c# = Conv(<, w#)" SETTINGS ROUND("c#", ">")

static const struct {
    const char *name;
    Shape shape;
    bool is_rounded; /* its links read and write through a DQ */
    const char *constants, *link;
    const char *baseline; /* a link whose time is taken off, or NULL */
} kernels[TIMED_KERNEL_COUNT] = {
    [TIME_BLOCKED_CONV] = {.name = "BLOCKED_CONV", CONV, IN_FLOAT},
    [TIME_PLAIN_CONV] = {.name = "PLAIN_CONV", CONV, IN_FLOAT},
    [TIME_PACKED_CONV] = {.name = "PACKED_CONV", CONV, ON_INTEGERS},
    [TIME_INTEGER_CONV] = {.name = "INTEGER_CONV", CONV, ON_INTEGERS},
    [TIME_BLOCKED_DEPTHWISE] = {.name = "BLOCKED_DEPTHWISE", CONV, IN_FLOAT},
    [TIME_PLAIN_DEPTHWISE] = {.name = "PLAIN_DEPTHWISE", CONV, IN_FLOAT},
    [TIME_PACKED_DEPTHWISE] = {.name = "PACKED_DEPTHWISE", CONV, ON_INTEGERS},
    [TIME_INTEGER_DEPTHWISE] = {.name = "INTEGER_DEPTHWISE", CONV, ON_INTEGERS},
    [TIME_FLOAT_MATRIX] =
        {.name = "FLOAT_MATRIX", ROWS, false, FLOAT_WEIGHT("$C,$C"), "> = MatMul(<, w)"},
    [TIME_INTEGER_MATRIX] = {.name = "INTEGER_MATRIX",
                             ROWS,
                             false,
                             INTEGER_WEIGHT("$C,$C"),
                             WEIGHT ROUND("<", "d#") "m# = MatMul(d#, w#); > = Neg(m#)",
                             "> = Neg(<)"},
    [TIME_FLOAT_LSTM] = {.name = "FLOAT_LSTM",
                         STEPS,
                         false,
                         FLOAT_WEIGHT("1,$G,$C") "const a int64[1] 1",
                         "h# = LSTM(<, w, w) hidden_size=$C; > = Squeeze(h#, a)"},
    [TIME_INTEGER_LSTM] =
        {.name = "INTEGER_LSTM",
         STEPS,
         false,
         "opset com.microsoft 1; const i int8[1,$C,$G] 3; const t float32[1] 0.001\n"
         "const o int8[1] 0; const a int64[1] 1",
         "h# = com.microsoft.DynamicQuantizeLSTM(<, i, i, _, _, _, _, _, t, o, t, o) "
         "hidden_size=$C; > = Squeeze(h#, a)"},
    [TIME_FLOAT_ARITHMETIC] = {.name = "FLOAT_ARITHMETIC", ELEMENTS, false, "", "> = Add(<, x0)"},
    [TIME_INTEGER_ARITHMETIC] =
        {.name = "INTEGER_ARITHMETIC", ELEMENTS, true, GRID, "a# = Add(<, x0)\n" ROUND("a#", ">")},
    [TIME_CONVERSION] = {.name = "CONVERSION",
                         ELEMENTS,
                         false,
                         GRID,
                         "n# = Neg(<)\n" ROUND("n#", ">"),
                         "> = Neg(<)"},
    [TIME_LAYOUT_CHANGE] = {.name = "LAYOUT_CHANGE",
                            ELEMENTS,
                            true,
                            INTEGER_WEIGHT("$C,1,1,1") FLOAT_WEIGHT("$C,1,1,1"),
                            WEIGHT "c# = Conv(<, w#) group=$C\n" ROUND(
                                "c#", "d#") "n# = Neg(d#); f# = Conv(n#, w) group=$C\n" ROUND("f#",
                                                                                              ">"),
                            WEIGHT "c# = Conv(<, w#) group=$C\n" ROUND(
                                "c#", "d#") "n# = Neg(d#); f# = Abs(n#)\n" ROUND("f#", ">")},
};

/* Each list ends with zeros. A Conv counts for the float and the integer kernel that would run it.
 */
static const Size sizes[][MOST_SIZES] = {
    [CONV] = {DENSE(8, 48, 1),         DENSE(16, 80, 1),       DENSE(16, 40, 3),
              DENSE(32, 1, 1),         DENSE(32, 16, 1),       DENSE(32, 40, 3),
              DENSE(64, 40, 1),        DENSE(64, 2, 3),        DENSE(64, 20, 3),
              DENSE(128, 1, 1),        DENSE(128, 2, 3),       DENSE(128, 20, 1),
              DENSE(128, 14, 3),       DENSE(256, 20, 1),      DENSE(256, 7, 3),
              DENSE(512, 14, 1),       DENSE(8, 56, 3),        DENSE(12, 56, 1),
              DENSE(12, 40, 3),        DENSE(18, 40, 3),       DENSE(20, 40, 3),
              DENSE(58, 2, 1),         DENSE(58, 28, 1),       DENSE(58, 14, 3),
              DENSE(116, 14, 1),       DENSE(130, 4, 3),       GROUPED(32, 28, 3, 2),
              GROUPED(64, 28, 3, 8),   GROUPED(64, 28, 3, 16), GROUPED(128, 14, 3, 8),
              GROUPED(208, 7, 3, 26),  GROUPED(240, 28, 1, 3), GROUPED(256, 14, 3, 8),
              GROUPED(256, 14, 3, 64), DEPTHWISE(8, 48, 3),    DEPTHWISE(16, 4, 3),
              DEPTHWISE(18, 56, 3),    DEPTHWISE(24, 32, 3),   DEPTHWISE(32, 56, 3),
              DEPTHWISE(32, 16, 5),    DEPTHWISE(58, 28, 3),   DEPTHWISE(58, 4, 3),
              DEPTHWISE(64, 40, 3),    DEPTHWISE(88, 16, 5),   DEPTHWISE(90, 14, 5),
              DEPTHWISE(116, 14, 3),   DEPTHWISE(122, 7, 3),   DEPTHWISE(128, 28, 3),
              DEPTHWISE(240, 20, 5),   DEPTHWISE(480, 14, 3),  LINE(16, 4, 1, 1),
              LINE(16, 1024, 3, 1),    LINE(64, 2, 3, 1),      LINE(64, 256, 3, 1),
              LINE(128, 1, 1, 1),      LINE(128, 4, 3, 1),     LINE(128, 128, 1, 1),
              LINE(256, 128, 3, 1),    LINE(64, 256, 5, 64)},
    [ROWS] = {SIZE(16, 1), SIZE(16, 256), SIZE(64, 1), SIZE(64, 64), SIZE(128, 40), SIZE(256, 1),
              SIZE(256, 16), SIZE(384, 128), SIZE(768, 1), SIZE(768, 32)},
    [STEPS] = {SIZE(16, 1), SIZE(16, 32), SIZE(32, 16), SIZE(64, 1), SIZE(64, 16), SIZE(128, 1),
               SIZE(128, 32), SIZE(256, 16)},
    [ELEMENTS] = {SIZE(16, 2), SIZE(32, 8), SIZE(32, 40), SIZE(64, 20), SIZE(64, 56),
                  SIZE(240, 20)},
};

static void require(Status status, const Error *error)
{
    if (status == STATUS_OK)
        return;
    fprintf(stderr, "kernels: %s\n", error->message);
    exit(EXIT_FAILURE);
}

static void expand_letter(Text *text, char letter, Size size)
{
    static const char letters[] = "CSGNDMKP";
    const int numbers[] = {
        size.channels, size.side,   4 * size.channels, size.groups, size.channels / size.groups,
        size.side,     size.kernel, size.kernel / 2};
    int number = numbers[strchr(letters, letter) - letters];
    text_printf(text, "%d", number);
    if (strchr("MKP", letter) && !size.is_line)
        text_printf(text, ",%d", number);
}

static void expand(Text *text, const char *pattern, Size size, int link)
{
    for (const char *at = pattern; *at; at++) {
        if (*at == '<' || *at == '>')
            text_printf(text, "x%d", link + (*at == '>'));
        else if (*at == '#')
            text_printf(text, "%d", link);
        else if (*at == '$')
            expand_letter(text, *++at, size);
        else
            text_append_bytes(text, at, 1);
    }
    text_append(text, "\n");
}

static Model *make_chain(TimedKernel kernel, const char *link, Size size, int length)
{
    static const char *const inputs[] = {
        [CONV] = "1,$C,$M", [ROWS] = "$S,$C", [STEPS] = "$S,1,$C", [ELEMENTS] = "1,$C,$M"};
    char input[64];
    snprintf(input, sizeof input, "input x float32[%s]", inputs[kernels[kernel].shape]);
    Text text = {0};
    expand(&text, input, size, 0);
    expand(&text, kernels[kernel].constants, size, 0);
    text_append(&text, kernels[kernel].is_rounded ? ROUND("x", "x0") : "x0 = Identity(x)\n");
    for (int i = 0; i < length; i++)
        expand(&text, link, size, i);
    text_printf(&text, "output x%d float32", length);
    Model *model;
    Error error;
    require(sketch_parse(&model, text_string(&text), &error), &error);
    text_free(&text);
    return model;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static double time_chain(Runtime *runtime, Model *model)
{
    Error error;
    Session *session;
    require(session_open(&session, runtime, model, &(SessionOptions){.threads = 1}, &error),
            &error);
    const Type *type = model->graph->inputs.items[0].type;
    int64_t dims[MAX_RANK];
    for (size_t i = 0; i < type->rank; i++)
        dims[i] = type->dims[i].value;
    Tensor *input = tensor_new(&model->arena, ELEMENT_FLOAT, type->rank, dims);
    for (size_t i = 0; i < input->count; i++)
        tensor_set_real(input, i, sin((double)i));
    double least = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        Results results;
        double start = now();
        require(
            session_run(&results, session, &(TensorList){&(NamedTensor){"x", input}, 1, 1}, &error),
            &error);
        least = fmin(least, now() - start);
        results_free(&results);
    }
    session_free(session);
    model_free(model);
    return least;
}

/* The least times of a short and a long chain; 0 before the first. */
typedef struct {
    double shorter, longer;
} Chains;

typedef struct {
    Chains link, baseline;
} Timing;

static void time_chains(Chains *least, Runtime *runtime, TimedKernel kernel, const char *link,
                        Size size)
{
    double shorter = time_chain(runtime, make_chain(kernel, link, size, SHORT_CHAIN));
    double longer = time_chain(runtime, make_chain(kernel, link, size, LONG_CHAIN));
    if (least->longer == 0)
        *least = (Chains){shorter, longer};
    *least = (Chains){fmin(least->shorter, shorter), fmin(least->longer, longer)};
}

static double link_time(Chains chains)
{
    return (chains.longer - chains.shorter) / (LONG_CHAIN - SHORT_CHAIN);
}

static ConvSize conv_size(Size size)
{
    size_t depth = (size_t)(size.channels / size.groups);
    double positions = size.is_line ? size.side : size.side * size.side;
    return (ConvSize){.groups = (size_t)size.groups,
                      .depth = depth,
                      .outputs = depth,
                      .taps = (size_t)(size.is_line ? size.kernel : size.kernel * size.kernel),
                      .is_map = !size.is_line,
                      .positions = positions,
                      .elements = positions * size.channels};
}

static bool runs_on(TimedKernel kernel, Size size)
{
    if (kernels[kernel].shape != CONV)
        return true;
    ConvSize conv = conv_size(size);
    return kernel == float_conv_kernel(target_at(0), &conv) || kernel == integer_conv_kernel(&conv);
}

static Workload workload_of(Shape shape, Size size)
{
    if (shape == CONV) {
        ConvSize conv = conv_size(size);
        return conv_workload(&conv);
    }
    double channels = size.channels, side = size.side;
    if (shape == ELEMENTS)
        return (Workload){.calls = 1, .elements = side * side * channels};
    double weights = (shape == STEPS ? 8 : 1) * channels * channels;
    return (Workload){.calls = 1, side * weights, side * channels, weights};
}

/* Rates of at least 0 that bring each row's sum nearest to 1. Returns the typical miss. */
static double fit(double rates[RATES], double rows[][RATES], size_t count)
{
    double squares = 0;
    for (size_t sweep = 0; sweep < SWEEPS; sweep++) {
        size_t rate = sweep % RATES;
        double slope = 0, curvature = 0;
        squares = 0;
        for (size_t i = 0; i < count; i++) {
            double miss = 1;
            for (size_t j = 0; j < RATES; j++)
                miss -= rates[j] * rows[i][j];
            slope += miss * rows[i][rate];
            curvature += rows[i][rate] * rows[i][rate];
            squares += miss * miss;
        }
        if (curvature > 0)
            rates[rate] = fmax(rates[rate] + slope / curvature, 0);
    }
    return sqrt(squares / (double)count);
}

static void time_kernel(Timing *timings, Runtime *runtime, TimedKernel kernel)
{
    const Size *size = sizes[kernels[kernel].shape];
    for (size_t i = 0; size[i].channels; i++) {
        if (!runs_on(kernel, size[i]))
            continue;
        time_chains(&timings[i].link, runtime, kernel, kernels[kernel].link, size[i]);
        if (kernels[kernel].baseline)
            time_chains(&timings[i].baseline, runtime, kernel, kernels[kernel].baseline, size[i]);
    }
}

static void print_rates(const Timing *timings, TimedKernel kernel)
{
    const Size *size = sizes[kernels[kernel].shape];
    double rows[MOST_SIZES][RATES], rates[RATES] = {0};
    size_t count = 0;
    for (size_t i = 0; size[i].channels; i++) {
        double time = link_time(timings[i].link) - link_time(timings[i].baseline);
        if (time <= 0)
            continue;
        Workload work = workload_of(kernels[kernel].shape, size[i]);
        const double amounts[RATES] = {work.calls, work.multiply_adds, work.elements, work.weights,
                                       work.gathers};
        for (size_t j = 0; j < RATES; j++)
            rows[count][j] = amounts[j] / time;
        count++;
    }
    double miss = fit(rates, rows, count);
    printf("    [TIME_%s] = {%.0f, %.3g, %.3g, %.3g, %.3g}, /* %.0f%% */\n", kernels[kernel].name,
           rates[0], rates[1], rates[2], rates[3], rates[4], 100 * miss);
}

int main(void)
{
    Runtime *runtime;
    Error error;
    require(runtime_open(&runtime, NULL, &error), &error);
    /* Each round times every kernel, since a shared machine is busy for seconds at a time. */
    static Timing timings[TIMED_KERNEL_COUNT][MOST_SIZES];
    for (int round = 0; round < ROUNDS; round++)
        for (TimedKernel kernel = 0; kernel < TIMED_KERNEL_COUNT; kernel++)
            time_kernel(timings[kernel], runtime, kernel);
    for (TimedKernel kernel = 0; kernel < TIMED_KERNEL_COUNT; kernel++)
        print_rates(timings[kernel], kernel);
    runtime_free(runtime);
    return 0;
}

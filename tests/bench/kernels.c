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
#include "target/kernel_times.h"
#include "tests/support/sketch.h"

enum { SHORT_CHAIN = 2, LONG_CHAIN = 6, RUNS = 12, SWEEPS = 20000, RATES = 4, MOST_SIZES = 32 };

typedef enum { MAP, DEPTHWISE_MAP, LINE, ROWS, STEPS, ELEMENTS } Shape;

typedef struct {
    int channels, side, kernel;
} Size;

/* In a link, < is its input, > its output and # its number; C, S, K and P are sizes and padding. */
#define ROUND(from, to)                                                                            \
    "q" to " = QuantizeLinear(" from ", s, z); " to " = DequantizeLinear(q" to ", s, z)\n"
#define GRID "const s float32[] 0.05; const z uint8[] 128\n"
#define FLOAT_WEIGHT(dims) "const w float32[" dims "] ~0.05\n"
#define INTEGER_WEIGHT(dims)                                                                       \
    GRID "const i int8[" dims "] 3; const t float32[] 0.001; const o int8[] 0\n"
#define WEIGHT "w# = DequantizeLinear(i, t, o)\n"
#define PADS " pads=[$P,$P,$P,$P]"
#define INTEGER_CONV(more) WEIGHT "c# = Conv(<, w#)" PADS more "\n" ROUND("c#", ">")

static const struct {
    const char *name;
    Shape shape;
    bool is_rounded; /* its links read and write through a DQ */
    const char *constants, *link;
    const char *baseline; /* a link whose time is taken off, or NULL */
} kernels[TIMED_KERNEL_COUNT] = {
    [TIME_BLOCKED_CONV] =
        {.name = "BLOCKED_CONV", MAP, false, FLOAT_WEIGHT("$C,$C,$K,$K"), "> = Conv(<, w)" PADS},
    [TIME_PLAIN_CONV] = {.name = "PLAIN_CONV",
                         LINE,
                         false,
                         FLOAT_WEIGHT("$C,$C,$K"),
                         "> = Conv(<, w) pads=[$P,$P]"},
    [TIME_INTEGER_CONV] =
        {.name = "INTEGER_CONV", MAP, true, INTEGER_WEIGHT("$C,$C,$K,$K"), INTEGER_CONV("")},
    [TIME_FLOAT_DEPTHWISE] = {.name = "FLOAT_DEPTHWISE",
                              DEPTHWISE_MAP,
                              false,
                              FLOAT_WEIGHT("$C,1,$K,$K"),
                              "> = Conv(<, w) group=$C" PADS},
    [TIME_INTEGER_DEPTHWISE] = {.name = "INTEGER_DEPTHWISE",
                                DEPTHWISE_MAP,
                                true,
                                INTEGER_WEIGHT("$C,1,$K,$K"),
                                INTEGER_CONV(" group=$C")},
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

/* Each list ends with zeros. */
static const Size sizes[][MOST_SIZES] = {
    [MAP] = {{8, 48, 1},
             {16, 80, 1},
             {16, 40, 3},
             {32, 1, 1},
             {32, 16, 1},
             {32, 40, 3},
             {64, 40, 1},
             {64, 2, 3},
             {64, 20, 3},
             {128, 1, 1},
             {128, 2, 3},
             {128, 20, 1},
             {128, 14, 3},
             {256, 20, 1},
             {256, 7, 3},
             {512, 14, 1}},
    [DEPTHWISE_MAP] = {{8, 48, 3},
                       {16, 4, 3},
                       {24, 32, 3},
                       {32, 56, 3},
                       {32, 16, 5},
                       {88, 16, 5},
                       {128, 28, 3},
                       {240, 20, 5},
                       {480, 14, 3}},
    [LINE] = {{16, 4, 1},
              {16, 1024, 3},
              {64, 2, 3},
              {64, 256, 3},
              {128, 1, 1},
              {128, 4, 3},
              {128, 128, 1},
              {256, 128, 3}},
    [ROWS] = {{16, 1, 1},
              {16, 256, 1},
              {64, 1, 1},
              {64, 64, 1},
              {128, 40, 1},
              {256, 1, 1},
              {256, 16, 1},
              {384, 128, 1},
              {768, 1, 1},
              {768, 32, 1}},
    [STEPS] = {{16, 1, 1},
               {16, 32, 1},
               {32, 16, 1},
               {64, 1, 1},
               {64, 16, 1},
               {128, 1, 1},
               {128, 32, 1},
               {256, 16, 1}},
    [ELEMENTS] = {{16, 2, 1}, {32, 8, 1}, {32, 40, 1}, {64, 20, 1}, {64, 56, 1}, {240, 20, 1}},
};

static void require(Status status, const Error *error)
{
    if (status == STATUS_OK)
        return;
    fprintf(stderr, "kernels: %s\n", error->message);
    exit(EXIT_FAILURE);
}

static void expand(Text *text, const char *pattern, Size size, int link)
{
    static const char letters[] = "CSKPG";
    const int numbers[] = {size.channels, size.side, size.kernel, size.kernel / 2,
                           4 * size.channels};
    for (const char *at = pattern; *at; at++) {
        if (*at == '<' || *at == '>')
            text_printf(text, "x%d", link + (*at == '>'));
        else if (*at == '#')
            text_printf(text, "%d", link);
        else if (*at == '$')
            text_printf(text, "%d", numbers[strchr(letters, *++at) - letters]);
        else
            text_append_bytes(text, at, 1);
    }
    text_append(text, "\n");
}

static Model *make_chain(TimedKernel kernel, const char *link, Size size, int length)
{
    static const char *const inputs[] = {
        [MAP] = "1,$C,$S,$S", [DEPTHWISE_MAP] = "1,$C,$S,$S", [LINE] = "1,$C,$S", [ROWS] = "$S,$C",
        [STEPS] = "$S,1,$C",  [ELEMENTS] = "1,$C,$S,$S"};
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

static double time_link(Runtime *runtime, TimedKernel kernel, const char *link, Size size)
{
    double longer = time_chain(runtime, make_chain(kernel, link, size, LONG_CHAIN));
    double shorter = time_chain(runtime, make_chain(kernel, link, size, SHORT_CHAIN));
    return (longer - shorter) / (LONG_CHAIN - SHORT_CHAIN);
}

/* In the order of a Workload. */
static void count_work(double work[RATES], Shape shape, Size size)
{
    bool is_square = shape == MAP || shape == DEPTHWISE_MAP || shape == ELEMENTS;
    double channels = size.channels, kernel = size.kernel;
    double positions = is_square ? (double)size.side * size.side : size.side;
    const double weights[] = {[MAP] = channels * channels * kernel * kernel,
                              [DEPTHWISE_MAP] = channels * kernel * kernel,
                              [LINE] = channels * channels * kernel,
                              [ROWS] = channels * channels,
                              [STEPS] = 8 * channels * channels,
                              [ELEMENTS] = 0};
    work[0] = 1;
    work[1] = positions * weights[shape];
    work[2] = positions * channels;
    work[3] = weights[shape];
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

static void print_rates(Runtime *runtime, TimedKernel kernel)
{
    double rows[MOST_SIZES][RATES], rates[RATES] = {0};
    size_t count = 0;
    for (const Size *size = sizes[kernels[kernel].shape]; size->channels; size++) {
        double time = time_link(runtime, kernel, kernels[kernel].link, *size);
        if (kernels[kernel].baseline)
            time -= time_link(runtime, kernel, kernels[kernel].baseline, *size);
        count_work(rows[count], kernels[kernel].shape, *size);
        for (size_t j = 0; j < RATES; j++)
            rows[count][j] /= time;
        count += time > 0;
    }
    double miss = fit(rates, rows, count);
    printf("    [TIME_%s] = {%.0f, %.3g, %.3g, %.3g}, /* %.0f%% */\n", kernels[kernel].name,
           rates[0], rates[1], rates[2], rates[3], 100 * miss);
}

int main(void)
{
    Runtime *runtime;
    Error error;
    require(runtime_open(&runtime, NULL, &error), &error);
    for (TimedKernel kernel = 0; kernel < TIMED_KERNEL_COUNT; kernel++)
        print_rates(runtime, kernel);
    runtime_free(runtime);
    return 0;
}

/* usage: bench FOLDER FIXTURES. Times the tools on PATH, on models that it writes into FOLDER. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/random.h"
#include "io/io.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"

enum { RUNS = 3, KERNEL = 3, SIDE = 8, OPSET = 17 };

typedef struct {
    const char *label;
    size_t layers;
    int64_t channels;
} Chain;

static const Chain chains[] = {
    {"10,000 nodes", 5000, 2},
    {"100,000 nodes", 50000, 2},
    {"250 MB", 106, 256},
    {"5 GB, external data", 530, 512}, /* last; only with BENCH_HUGE set */
};

static void add_layers(Model *model, const Chain *chain, const float *noise)
{
    Arena *arena = &model->arena;
    const int64_t dims[] = {chain->channels, chain->channels, KERNEL, KERNEL};
    const Type *type =
        type_tensor(arena, ELEMENT_FLOAT, 4, (int64_t[]){1, chain->channels, SIDE, SIDE});
    Builder builder = {.graph = model->graph};
    Value *flow = value_new(model->graph, "x");
    graph_add_input(model->graph, flow, type);
    for (size_t i = 0; i < chain->layers; i++) {
        const Tensor *weight = tensor_view(arena, ELEMENT_FLOAT, 4, dims, noise + i);
        flow = BUILD(&builder, "Conv", flow, build_constant(&builder, "weight", weight));
        node_set_ints(producer_of(flow), "pads", INTS(1, 1, 1, 1));
        flow = BUILD(&builder, "Relu", flow);
    }
    graph_add_output(model->graph, flow, type);
}

/* Conv and Relu in turn. Each weight is the same noise, shifted by one, so all differ. */
static Status write_chain(const Chain *chain, const char *path, Error *error)
{
    Model *model;
    TRY(model_new(&model, OPSET, error));
    size_t count = (size_t)(chain->channels * chain->channels) * KERNEL * KERNEL + chain->layers;
    float *noise = ARENA_ARRAY(&model->arena, float, count);
    Random random = {0};
    for (size_t i = 0; noise && i < count; i++)
        noise[i] = (float)(random_normal(&random) / (2 * sqrt((double)chain->channels)));
    if (noise)
        add_layers(model, chain, noise);
    Status status = model_write(model, path, error);
    model_free(model);
    return status;
}

static void await(pid_t child, struct rusage *usage, const char *what)
{
    int ending;
    if (child < 0 || wait4(child, &ending, 0, usage) < 0 || ending != 0) {
        fprintf(stderr, "bench: %s failed\n", what);
        exit(EXIT_FAILURE);
    }
}

/* In a child, because the peak memory of this process would pass to the tools that it starts. */
static void generate(const Chain *chain, const char *path)
{
    pid_t child = fork();
    if (child == 0) {
        Error error;
        Status status = write_chain(chain, path, &error);
        if (status != STATUS_OK)
            fprintf(stderr, "bench: %s\n", error.message);
        _exit(status != STATUS_OK);
    }
    await(child, NULL, "writing a model");
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void measure(const char *label, const char *const *words)
{
    double seconds[RUNS];
    struct rusage usage;
    for (size_t i = 0; i < RUNS; i++) {
        double start = now();
        pid_t child = fork();
        if (child == 0) {
            dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
            execvp(words[0], (char *const *)words);
            _exit(EXIT_FAILURE);
        }
        await(child, &usage, words[0]);
        seconds[i] = now() - start;
    }
    qsort(seconds, RUNS, sizeof *seconds, ascending);
    printf("%-22s %-12s %9.3f s %7.0f MB\n", label, words[0], seconds[RUNS / 2],
           (double)usage.ru_maxrss * 1024 / 1e6);
    fflush(stdout);
}

#define MEASURE(label, ...) measure((label), (const char *[]){__VA_ARGS__, NULL})

static void measure_graph_tools(const char *label, const char *model)
{
    MEASURE(label, "onnx-lint", "--exit-zero", model);
    MEASURE(label, "onnx-shapes", model);
    MEASURE(label, "onnx-prune", model, "-o", "out.onnx");
}

int main(int argc, char **argv)
{
    if (argc != 3 || chdir(argv[1]) != 0) {
        fputs("usage: bench FOLDER FIXTURES\n", stderr);
        return EXIT_FAILURE;
    }
    Arena arena = {0};
    const char *detector = arena_printf(&arena, "%s/detector/model.onnx", argv[2]);
    const char *images = arena_printf(&arena, "%s/detector/images", argv[2]);
    const char *label = "bundled detector";
    printf("The median time of %d runs, and peak resident memory\n", RUNS);
    measure_graph_tools(label, detector);
    MEASURE(label, "onnx-quant", detector, "--data", images, "-o", "out.onnx");
    MEASURE(label, "onnx-diff", detector, "out.onnx", "--data", images);
    MEASURE(label, "onnx-dot", detector, "-o", "out.svg");
    for (size_t i = 0; i < COUNT_OF(chains) - !getenv("BENCH_HUGE"); i++) {
        generate(&chains[i], "chain.onnx");
        measure_graph_tools(chains[i].label, "chain.onnx");
    }
    arena_free(&arena);
    return EXIT_SUCCESS;
}

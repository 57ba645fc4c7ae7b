#include "infer/cost.h"

#include "infer/engine/engine.h"
#include "infer/ops/equation.h"
#include "ir/order.h"

typedef enum {
    CONVOLUTION,
    TRANSPOSED_CONVOLUTION,
    MATRIX_PRODUCT,
    RECURRENCE,
    CONTRACTION
} Product;

typedef struct {
    const char *op_type;
    Product product;
    size_t weight;
} Kernel;

static const Kernel kernels[] = {
    {"Conv", CONVOLUTION, 1},
    {"ConvInteger", CONVOLUTION, 1},
    {"ConvTranspose", TRANSPOSED_CONVOLUTION, 1},
    {"DeformConv", CONVOLUTION, 1},
    {"DynamicQuantizeLSTM", RECURRENCE, 1},
    {"DynamicQuantizeMatMul", MATRIX_PRODUCT, 1},
    {"Einsum", CONTRACTION, 1},
    {"FusedConv", CONVOLUTION, 1},
    {"FusedGemm", MATRIX_PRODUCT, 1},
    {"FusedMatMul", MATRIX_PRODUCT, 1},
    {"GRU", RECURRENCE, 1},
    {"Gemm", MATRIX_PRODUCT, 1},
    {"LSTM", RECURRENCE, 1},
    {"MatMul", MATRIX_PRODUCT, 1},
    {"MatMulInteger", MATRIX_PRODUCT, 1},
    {"MatMulIntegerToFloat", MATRIX_PRODUCT, 1},
    {"MatMulNBits", MATRIX_PRODUCT, 1},
    {"QGemm", MATRIX_PRODUCT, 3},
    {"QLinearConv", CONVOLUTION, 3},
    {"QLinearMatMul", MATRIX_PRODUCT, 3},
    {"RNN", RECURRENCE, 1},
};

static const Kernel *kernel_of(const Node *node)
{
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        if (node->op_type[0] == kernels[i].op_type[0] &&
            same_string(node->op_type, kernels[i].op_type))
            return op_find(node) ? &kernels[i] : NULL;
    }
    return NULL;
}

static const Expr *times_sizes(const Expr *product, const Fact *fact, size_t first)
{
    for (size_t axis = first; axis < fact->rank; axis++)
        product = expr_multiply(product, fact->dims[axis]);
    return product;
}

/* Every step of every sequence takes each of the two weights once. */
static const Expr *recurrence_multiply_adds(const Facts *facts, const Node *node)
{
    const Fact *data = fact_of(facts, node_input(node, 0));
    const Fact *on_input = fact_of(facts, node_input(node, 1));
    const Fact *on_state = fact_of(facts, node_input(node, 2));
    if (data->rank != 3 || !on_input->has_rank || !on_state->has_rank)
        return NULL;
    const Expr *steps = expr_multiply(data->dims[0], data->dims[1]);
    return expr_add(times_sizes(steps, on_input, 0), times_sizes(steps, on_state, 0));
}

/* One for each combination of the labels of two operands. */
static const Expr *contraction_multiply_adds(const Facts *facts, const Node *node)
{
    if (node->input_count != 2)
        return node->input_count == 1 ? expr_int(facts->pool, 0) : NULL;
    const char *equation = node_string(node, "equation", "");
    const Expr *count = expr_int(facts->pool, 1);
    bool is_counted[LABELS] = {0};
    for (size_t i = 0; i < 2; i++, equation += *equation == ',') {
        EinsumTerm term = read_term(&equation);
        const Fact *fact = fact_of(facts, node->inputs[i]);
        if (!fact->has_rank || fact->rank + term.has_ellipsis < term.count)
            return NULL;
        for (size_t k = 0, axis = 0; k < term.count; k++) {
            size_t label = (size_t)term.labels[k];
            size_t end = axis + (label == ELLIPSIS ? fact->rank + 1 - term.count : 1);
            bool is_new = !is_counted[label];
            is_counted[label] |= axis < end;
            for (; axis < end; axis++)
                count = is_new ? expr_multiply(count, fact->dims[axis]) : count;
        }
    }
    return count;
}

const Expr *node_multiply_adds(const Facts *facts, const Node *node)
{
    const Kernel *kernel = kernel_of(node);
    if (!kernel)
        return expr_int(facts->pool, 0);
    if (kernel->product == RECURRENCE)
        return recurrence_multiply_adds(facts, node);
    if (kernel->product == CONTRACTION)
        return contraction_multiply_adds(facts, node);
    const Fact *data = fact_of(facts, node_input(node, 0));
    const Fact *weight = fact_of(facts, node_input(node, kernel->weight));
    const Fact *result = fact_of(facts, node_output(node, 0));
    if (data->rank == 0 || !result->has_rank)
        return NULL;
    if (kernel->product == MATRIX_PRODUCT) {
        bool is_transposed = data->rank > 1 && node_int(node, "transA", 0);
        return times_sizes(data->dims[data->rank - 1 - is_transposed], result, 0);
    }
    if (!weight->has_rank)
        return NULL;
    const Expr *filter = times_sizes(expr_int(facts->pool, 1), weight, 1);
    return times_sizes(filter, kernel->product == CONVOLUTION ? result : data, 0);
}

double node_multiply_adds_at(const Facts *facts, const Node *node, int64_t free_size)
{
    const Expr *count = node_multiply_adds(facts, node);
    return count && !expr_has_symbols(count, SYMBOL_UNKNOWN) ? expr_estimate(count, free_size) : 0;
}

static void add_parameters(Cost *cost, const Tensor *tensor)
{
    size_t count, bytes;
    if (tensor && tensor_measure(&count, &bytes, tensor->type, tensor->rank, tensor->dims)) {
        cost->parameters += count;
        cost->parameter_bytes += bytes;
    }
}

static void add_graph(Cost *cost, const Facts *facts, const Graph *graph, const Bindings *sizes)
{
    FOR_EACH_INITIALIZER(value, graph)
        add_parameters(cost, value->initializer);
    FOR_EACH_NODE(node, graph) {
        if (node_is(node, "Constant"))
            add_parameters(cost, node_tensor(node, "value"));
        const Expr *formula = node_multiply_adds(facts, node);
        int64_t count;
        bool is_known = formula && expr_evaluate(&count, formula, sizes);
        /* How often a subgraph runs is not known. */
        if (is_known && !graph->owner)
            cost->multiply_adds += (double)count;
        else if (!is_known || count > 0)
            cost->has_all_multiply_adds = false;
    }
}

/* A value that is being counted towards the peak. */
typedef struct {
    double bytes;
    size_t reads_left;
} Holding;

static double bytes_of(Cost *cost, const Fact *fact, const Bindings *sizes)
{
    double bytes = element_bits(fact->element) / 8.0;
    bool is_known = fact->has_rank && bytes > 0;
    for (size_t axis = 0; axis < fact->rank && is_known; axis++) {
        int64_t size = 0;
        is_known = expr_evaluate(&size, fact->dims[axis], sizes);
        bytes *= (double)size;
    }
    cost->has_all_bytes &= is_known;
    return is_known ? bytes : 0;
}

static double hold(Cost *cost, Holding *holdings, const Facts *facts, const Value *value,
                   const Bindings *sizes)
{
    if (!value || value->initializer || node_is(value->producer, "Constant"))
        return 0;
    holdings[value->id].bytes = bytes_of(cost, fact_of(facts, value), sizes);
    return holdings[value->id].bytes;
}

static double release(Holding *holdings, const Value *value)
{
    if (!value || holdings[value->id].reads_left > 0 || value_is_output(value))
        return 0;
    double bytes = holdings[value->id].bytes;
    holdings[value->id].bytes = 0;
    return bytes;
}

static void find_peak(Cost *cost, Arena *arena, const Facts *facts, const Bindings *sizes)
{
    const Graph *graph = facts->model->graph;
    NodeList nodes = graph_order(arena, graph).nodes;
    Holding *holdings = ARENA_ARRAY(arena, Holding, facts->count);
    if (!holdings)
        return;
    ValueList reads = {0};
    for (size_t i = 0; i < nodes.count; i++)
        node_list_reads(&reads, arena, nodes.items[i]);
    for (size_t i = 0; i < reads.count; i++)
        holdings[reads.items[i]->id].reads_left++;
    double held = 0;
    for (size_t i = 0; i < graph->inputs.count; i++)
        held += hold(cost, holdings, facts, graph->inputs.items[i].value, sizes);
    cost->peak_bytes = held;
    for (size_t i = 0; i < nodes.count; i++) {
        const Node *node = nodes.items[i];
        for (size_t k = 0; k < node->output_count; k++)
            held += hold(cost, holdings, facts, node->outputs[k], sizes);
        cost->peak_bytes = MAX(cost->peak_bytes, held);
        reads.count = 0;
        node_list_reads(&reads, arena, node);
        for (size_t k = 0; k < reads.count; k++) {
            holdings[reads.items[k]->id].reads_left--;
            held -= release(holdings, reads.items[k]);
        }
        for (size_t k = 0; k < node->output_count; k++)
            held -= release(holdings, node->outputs[k]);
    }
}

Cost model_cost(Arena *arena, const Facts *facts, const Bindings *sizes)
{
    /* Unknown operators and functions may hold products too. */
    Cost cost = {.has_all_multiply_adds =
                     facts->notes.losses.count == 0 && facts->model->functions.count == 0,
                 .has_all_bytes = true};
    GraphList graphs = graph_list_deep(arena, facts->model->graph);
    for (size_t i = 0; i < graphs.count; i++)
        add_graph(&cost, facts, graphs.items[i], sizes);
    find_peak(&cost, arena, facts, sizes);
    return cost;
}

#include "infer/cost.h"

#include "infer/engine/engine.h"

typedef enum { CONVOLUTION, TRANSPOSED_CONVOLUTION, MATRIX_PRODUCT } Product;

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
    {"DynamicQuantizeMatMul", MATRIX_PRODUCT, 1},
    {"FusedConv", CONVOLUTION, 1},
    {"FusedGemm", MATRIX_PRODUCT, 1},
    {"FusedMatMul", MATRIX_PRODUCT, 1},
    {"Gemm", MATRIX_PRODUCT, 1},
    {"MatMul", MATRIX_PRODUCT, 1},
    {"MatMulInteger", MATRIX_PRODUCT, 1},
    {"MatMulIntegerToFloat", MATRIX_PRODUCT, 1},
    {"MatMulNBits", MATRIX_PRODUCT, 1},
    {"QGemm", MATRIX_PRODUCT, 3},
    {"QLinearConv", CONVOLUTION, 3},
    {"QLinearMatMul", MATRIX_PRODUCT, 3},
};

static const Kernel *kernel_of(const Node *node)
{
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        if (same_string(node->op_type, kernels[i].op_type))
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

const Expr *node_multiply_adds(const Facts *facts, const Node *node)
{
    const Kernel *kernel = kernel_of(node);
    if (!kernel)
        return expr_int(facts->pool, 0);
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

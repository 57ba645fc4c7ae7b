#include "target/ort_support.h"

#include "analysis/flow/quantized.h"
#include "analysis/weights/weights.h"
#include "analysis/windows.h"
#include "ir/attribute.h"
#include "ir/query.h"

const OrtRelease *ort_baseline(void)
{
    return &ort_releases[0];
}

const OrtRelease *ort_latest(void)
{
    return &ort_releases[ort_release_count - 1];
}

int64_t ort_newest_opset(const OrtRelease *release, const char *domain)
{
    for (size_t i = 0; i < COUNT_OF(release->opsets); i++)
        if (same_string(release->opsets[i].domain, domain))
            return release->opsets[i].version;
    return INT64_MAX;
}

static size_t first_gap(const char *name)
{
    size_t low = 0, high = ort_kernel_gap_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(ort_kernel_gaps[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool gap_concerns(const KernelGap *gap, const Node *node)
{
    const Signature *signature = node_signature(node);
    return signature && gap->since == signature->since && same_string(gap->domain, node->domain) &&
           (!gap->spelled_out_from || node_opset(node) < gap->spelled_out_from) &&
           !node_opset_is_newer(node) && !node_callee(node);
}

const OrtRelease *ort_lacks_kernel(const Node *node, size_t input, ElementType type)
{
    if ((unsigned)type >= ELEMENT_TYPE_COUNT)
        return NULL;
    for (size_t i = first_gap(node->op_type);
         i < ort_kernel_gap_count && same_string(ort_kernel_gaps[i].name, node->op_type); i++) {
        const KernelGap *gap = &ort_kernel_gaps[i];
        if (gap->input == input && (gap->types >> type & 1) && gap_concerns(gap, node))
            return &ort_releases[gap->release];
    }
    return NULL;
}

static bool scales_activation_by_channel(const Node *node)
{
    enum { WEIGHT_SCALE = 4 };
    const Kernel *kernel = kernel_of(node);
    for (size_t i = 0; kernel && i < node->input_count; i++) {
        const Tensor *scale = value_fixed_tensor(node->inputs[i]);
        char role = kernel_role(kernel, i);
        bool is_of_weight = i == WEIGHT_SCALE && node_is_weighted(node);
        if ((role == 's' || role == 'S') && !is_of_weight && scale && scale->count > 1)
            return true;
    }
    return false;
}

/* 1.26 and 1.32. */
const char *ort_refused_form(const Node *node)
{
    if (node_has_trait(node, OP_RECURRENT) && node_int(node, "layout", 0))
        return "the batch as its first axis";
    return scales_activation_by_channel(node) ? "several scales for one activation" : NULL;
}

/* 1.17 to 1.32. */
bool ort_mishandles_padding(const Node *node)
{
    Ints dilations = node_ints(node, "dilations");
    for (size_t i = 0; i < dilations.count; i++)
        if (dilations.items[i] > 1)
            return !node->domain[0] && window_pads_same(node) && !node_is(node, "ConvTranspose");
    return false;
}

const char *ort_miscounts_average(const Facts *facts, const Node *node)
{
    if (!node_is(node, "AveragePool") || !node_int(node, "count_include_pad", 0))
        return NULL;
    Pads pads;
    if (node_opset(node) >= OPSET_WITH_DILATED_AVERAGE)
        return window_is_lopsided(&pads, facts, node) ? "1.24" : NULL;
    return window_may_overhang(facts, node) ? "1.20 to 1.26" : NULL;
}

/* 1.17 to 1.32. */
bool ort_cannot_read_operand(const Node *node, size_t index)
{
    const Value *input = node_input(node, index);
    const Tensor *stored = value_stored_tensor(input);
    return tensor_is_readable(stored) && stored->side_file && !node->domain[0] &&
           node_input_decides_shape(node, index) && !node_has_trait(node, OP_DATA_DEPENDENT);
}

#include "target/ort_support.h"

#include "analysis/flow/quantized.h"
#include "analysis/weights/weights.h"
#include "analysis/windows.h"
#include "infer/operands.h"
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
    for (size_t i = 0; i < COUNT_OF(release->opsets) && release->opsets[i].domain; i++)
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

const Value *gap_value(const GapOperand *operand, const Node *node)
{
    return operand->is_output ? node_output(node, operand->index)
                              : node_input(node, operand->index);
}

static bool gap_concerns(const KernelGap *gap, const Node *node, int64_t opset)
{
    const Signature *signature = signature_find(node->domain, node->op_type, opset);
    const char *mode = gap->mode.attribute;
    return signature && gap->since == signature->since && same_string(gap->domain, node->domain) &&
           (!opset || (opset >= gap->first_opset && opset <= gap->last_opset)) &&
           (!mode || same_string(node_string(node, mode, gap->mode.word), gap->mode.word)) &&
           !node_opset_is_newer(node) && !node_callee(node);
}

/* An input, and the type that is supposed for it. */
typedef struct {
    size_t input;
    ElementType type;
} Supposition;

static bool has_types_of(const KernelGap *gap, const Facts *facts, const Node *node,
                         const Supposition *supposed)
{
    bool involves = !supposed;
    for (size_t i = 0; i < COUNT_OF(gap->operands) && gap->operands[i].types; i++) {
        const GapOperand *operand = &gap->operands[i];
        const Fact *fact = fact_of(facts, gap_value(operand, node));
        ElementType type = fact->kind == TYPE_TENSOR ? fact->element : ELEMENT_UNDEFINED;
        if (supposed && !operand->is_output && operand->index == supposed->input) {
            type = supposed->type;
            involves = true;
        }
        if ((unsigned)type >= ELEMENT_TYPE_COUNT || !(operand->types >> type & 1))
            return false;
    }
    return involves;
}

static const KernelGap *find_gap(const Facts *facts, const Node *node, int64_t opset,
                                 const Supposition *supposed)
{
    for (size_t i = first_gap(node->op_type);
         i < ort_kernel_gap_count && same_string(ort_kernel_gaps[i].name, node->op_type); i++) {
        const KernelGap *gap = &ort_kernel_gaps[i];
        if (has_types_of(gap, facts, node, supposed) && gap_concerns(gap, node, opset))
            return gap;
    }
    return NULL;
}

const KernelGap *ort_kernel_gap(const Facts *facts, const Node *node, int64_t opset)
{
    return find_gap(facts, node, opset, NULL);
}

bool ort_lacks_kernel(const Facts *facts, const Node *node, size_t input, ElementType type)
{
    return find_gap(facts, node, node_opset(node), &(Supposition){input, type}) != NULL;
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

bool ort_refuses_empty_part(const Facts *facts, const Node *node)
{
    if (!node_is(node, "Split") || !node_attribute(node, "num_outputs") || node->output_count == 0)
        return false;
    const Fact *last = fact_of(facts, node->outputs[node->output_count - 1]);
    size_t axis;
    return fact_axis(&axis, last, node_int(node, "axis", 0)) &&
           expr_is(last->dims[axis], 0) == ANSWER_YES;
}

const char *ort_miscounts_average(const Facts *facts, const Node *node)
{
    if (!node_is(node, "AveragePool") || !node_int(node, "count_include_pad", 0))
        return NULL;
    bool overhangs = window_may_overhang(facts, node);
    if (node_opset(node) < OPSET_WITH_DILATED_AVERAGE)
        return overhangs ? "1.20 to 1.26" : NULL;
    /* 1.24 mixes up the pads, and the optimizer of 1.26 may choose the older kernel. */
    Pads pads;
    if (window_pads(&pads, facts, node) && pads_are_uneven(&pads))
        return overhangs ? "1.24 or 1.26" : "1.24";
    return overhangs ? "1.26" : NULL;
}

bool ort_only_optimizer_miscounts(const Facts *facts, const Node *node)
{
    Pads pads;
    return ort_miscounts_average(facts, node) && node_opset(node) >= OPSET_WITH_DILATED_AVERAGE &&
           window_pads(&pads, facts, node) && !pads_are_uneven(&pads) &&
           !window_may_begin_in_padding(facts, node);
}

/* 1.17 to 1.32. */
bool ort_cannot_read_operand(const Node *node, size_t index)
{
    const Value *input = node_input(node, index);
    const Tensor *stored = value_stored_tensor(input);
    return tensor_is_readable(stored) && stored->side_file && !node->domain[0] &&
           node_input_decides_shape(node, index) && !node_has_trait(node, OP_DATA_DEPENDENT);
}

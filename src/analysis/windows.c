#include "analysis/windows.h"

#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "ir/query.h"

enum { FIRST_SPATIAL = 2, OPSET_THAT_DROPS_WINDOWS = 22 };

/* Along one axis. `size` and `count`, of the input and the output, are 0 unless both are known. */
typedef struct {
    int64_t extent, stride, before, after;
    int64_t size, count;
} Window;

static int64_t listed(const Node *node, const char *name, size_t index, int64_t fallback)
{
    Ints list = node_ints(node, name);
    return index < list.count ? list.items[index] : fallback;
}

static bool fixed_size(int64_t *size, const Fact *fact, size_t axis)
{
    return axis < fact->rank && expr_number(size, fact->dims[axis]) && *size <= INT32_MAX;
}

static size_t spatial_axes(const Facts *facts, const Node *node)
{
    size_t rank = fact_of(facts, node_output(node, 0))->rank;
    return rank > FIRST_SPATIAL ? rank - FIRST_SPATIAL : 0;
}

/* Inference gave the output a rank, so it found the attributes within bounds. */
static bool read_window(Window *window, const Facts *facts, const Node *node, size_t axis)
{
    int64_t kernel = listed(node, "kernel_shape", axis, 0), size, count;
    size_t place = FIRST_SPATIAL + axis;
    if (!kernel && !fixed_size(&kernel, fact_of(facts, node_operand(node, 1)), place))
        return false;
    *window = (Window){.extent = (kernel - 1) * listed(node, "dilations", axis, 1) + 1,
                       .stride = listed(node, "strides", axis, 1),
                       .before = listed(node, "pads", axis, 0),
                       .after = listed(node, "pads", spatial_axes(facts, node) + axis, 0)};
    if (fixed_size(&size, fact_of(facts, node_input(node, 0)), place) &&
        fixed_size(&count, fact_of(facts, node_output(node, 0)), place)) {
        window->size = size;
        window->count = count;
    }
    return true;
}

/* What the windows reach beyond the input, at both ends together. */
static int64_t overhang(const Window *window)
{
    return (window->count - 1) * window->stride + window->extent - window->size;
}

bool window_pads_same(const Node *node)
{
    return starts_with(node_string(node, "auto_pad", ""), "SAME_");
}

bool window_same_pads(Pads *pads, const Facts *facts, const Node *node)
{
    size_t axes = spatial_axes(facts, node);
    bool is_upper = same_string(node_string(node, "auto_pad", ""), "SAME_UPPER");
    pads->count = 2 * axes;
    for (size_t axis = 0; axis < axes; axis++) {
        Window window;
        if (!read_window(&window, facts, node, axis) || (window.stride > 1 && !window.size))
            return false;
        int64_t total = window.stride == 1 ? window.extent - 1 : MAX(overhang(&window), 0);
        pads->items[axis] = is_upper ? total / 2 : total - total / 2;
        pads->items[axes + axis] = total - pads->items[axis];
    }
    return axes > 0;
}

bool window_floor_pads(Pads *pads, const Facts *facts, const Node *node)
{
    if (!node_int(node, "ceil_mode", 0) || node_opset(node) >= OPSET_THAT_DROPS_WINDOWS ||
        !same_string(node_string(node, "auto_pad", "NOTSET"), "NOTSET"))
        return false;
    size_t axes = spatial_axes(facts, node);
    bool drops = false;
    pads->count = 2 * axes;
    for (size_t axis = 0; axis < axes; axis++) {
        Window window;
        if (!read_window(&window, facts, node, axis) || !window.size)
            return false;
        int64_t needed = overhang(&window) - window.before;
        drops |= needed < window.after;
        /* More padding would be averaged in, or be more than a runtime allows. */
        if (needed > window.after && (node_int(node, "count_include_pad", 0) ||
                                      needed >= listed(node, "kernel_shape", axis, 0)))
            return false;
        if (window.after >= needed + window.stride)
            return false;
        pads->items[axis] = window.before;
        pads->items[axes + axis] = MAX(window.after, needed);
    }
    return drops;
}

bool window_pads(Pads *pads, const Facts *facts, const Node *node)
{
    if (window_pads_same(node))
        return facts && window_same_pads(pads, facts, node);
    Ints given = node_ints(node, "pads");
    if (given.count / 2 > MAX_RANK - FIRST_SPATIAL || given.count % 2 != 0)
        return false;
    pads->count = given.count;
    for (size_t i = 0; i < given.count; i++)
        pads->items[i] = given.items[i];
    return true;
}

bool pads_are_uneven(const Pads *pads)
{
    for (size_t i = 1; i < pads->count; i++)
        if (pads->items[i] != pads->items[0])
            return true;
    return false;
}

/* SAME padding is made to fit the windows. */
bool window_may_overhang(const Facts *facts, const Node *node)
{
    if (!node_int(node, "ceil_mode", 0) || window_pads_same(node))
        return false;
    Ints strides = node_ints(node, "strides");
    for (size_t axis = 0; axis < strides.count; axis++) {
        Window window;
        bool is_known = facts && axis < spatial_axes(facts, node) &&
                        read_window(&window, facts, node, axis) && window.size;
        if (strides.items[axis] > 1 &&
            (!is_known || overhang(&window) > window.before + window.after))
            return true;
    }
    return false;
}

bool window_may_begin_in_padding(const Facts *facts, const Node *node)
{
    for (size_t axis = 0; node_int(node, "ceil_mode", 0) && axis < spatial_axes(facts, node);
         axis++) {
        Window window;
        if (!read_window(&window, facts, node, axis) ||
            (window.after > 0 && window.after + window.stride > window.extent))
            return true;
    }
    return false;
}

/* Fixing sizes, provided that the model can run at them. */
#include "infer/declare.h"
#include "ir/query.h"
#include "passes/preconditions.h"
#include "passes/prepare/sizes.h"

static bool is_number(const Dimension *size)
{
    return size->has_value && size->value > 0;
}

/* The first axis on which a number gives way to another size, or the rank. */
static size_t first_resized_axis(const Type *old, const SizeSetting *setting)
{
    size_t axis = 0;
    while (axis < old->rank &&
           (!is_number(&old->dims[axis]) ||
            (!setting->sizes[axis].name && setting->sizes[axis].value == old->dims[axis].value)))
        axis++;
    return axis;
}

/* The input whose fixed size the setting replaces, or NULL. */
static Port *resized_input(const Model *model, const SizeSetting *setting)
{
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        Port *port = &model->graph->inputs.items[i];
        if (same_string(port->value->name, setting->name) && port->type &&
            port->type->rank == setting->count &&
            first_resized_axis(port->type, setting) < setting->count)
            return port;
    }
    return NULL;
}

const char *sizes_advice(const Model *model, const SizeOptions *options)
{
    for (size_t i = 0; i < options->inputs.count; i++) {
        const Port *port = resized_input(model, &options->inputs.items[i]);
        if (port && first_resized_axis(port->type, &options->inputs.items[i]) == 0)
            return "the model is made for one size: export it again at that size, or for another "
                   "batch use onnx-prune --batch";
        if (port)
            return "the model is made for one size: export it again at that size";
    }
    return NULL;
}

static Status require_no_conflict(const Facts *facts, Error *error)
{
    const Conflict *conflict = facts_fatal_conflict(facts);
    if (!conflict)
        return STATUS_OK;
    return fail(error, STATUS_INVALID, "cannot run at these sizes: %s '%s' %s",
                conflict->node->op_type, node_label(conflict->node), conflict->message);
}

static bool keeps_count(const Type *old, const SizeSetting *setting)
{
    double before = 1, after = 1;
    for (size_t axis = 0; axis < old->rank; axis++) {
        if (is_number(&old->dims[axis])) {
            before *= (double)old->dims[axis].value;
            after *= (double)setting->sizes[axis].value;
        }
    }
    return before == after;
}

/* The new sizes, but for the first that differs, which stays as it was. */
static Status try_halfway(bool *runs, Model *clone, const SizeSetting *setting, Error *error)
{
    const Type *old = resized_input(clone, setting)->type;
    Dimension *sizes = arena_copy(&clone->arena, setting->sizes, setting->count, sizeof *sizes);
    if (!sizes)
        return fail_memory(error);
    size_t axis = first_resized_axis(old, setting);
    sizes[axis] = old->dims[axis];
    SizeOptions halfway = {.inputs = {&(SizeSetting){setting->name, setting->count, sizes}, 1, 1}};
    Facts *facts;
    TRY(sizes_apply(clone, &halfway, error));
    TRY(facts_infer(&facts, clone, error));
    *runs = !facts_fatal_conflict(facts);
    facts_free(facts);
    return STATUS_OK;
}

/*
 * A model for 384x640 also runs at 640x384, as its flattened maps are equally long, but with its
 * anchors or weights in the wrong places. One that really takes any size takes 384x384 too.
 */
static Status refuse_coincidence(const Model *model, const SizeSetting *setting, Error *error)
{
    const Port *port = resized_input(model, setting);
    if (!port || !keeps_count(port->type, setting))
        return STATUS_OK;
    Model *clone;
    bool runs = false;
    TRY(model_clone(&clone, model, error));
    Status status = try_halfway(&runs, clone, setting, error);
    model_free(clone);
    if (status != STATUS_OK || runs)
        return status;
    return fail(error, STATUS_INVALID,
                "cannot run at these sizes: '%s' keeps its number of values, but the model "
                "expects them in their old places",
                setting->name);
}

Status sizes_refuse_coincidences(const Model *model, const SizeOptions *options, Error *error)
{
    for (size_t i = 0; i < options->inputs.count; i++) {
        Status status = refuse_coincidence(model, &options->inputs.items[i], error);
        if (status == STATUS_INVALID)
            return error_hint(error, "%s", sizes_advice(model, options));
        TRY(status);
    }
    return STATUS_OK;
}

Status model_fix_sizes(Model *model, const SizeOptions *sizes, Error *error)
{
    const char *advice = sizes_advice(model, sizes);
    Facts *facts;
    TRY(sizes_refuse_coincidences(model, sizes, error));
    TRY(sizes_apply(model, sizes, error));
    TRY(facts_infer(&facts, model, error));
    Status status = require_no_conflict(facts, error);
    if (status == STATUS_OK)
        status = model_declare_types(model, facts, error);
    else if (advice)
        error_hint(error, "%s", advice);
    facts_free(facts);
    return status;
}

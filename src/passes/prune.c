#include "passes/prune.h"
#include <inttypes.h>

#include "analysis/ir_version.h"
#include "base/suggest.h"
#include "infer/signature.h"
#include "ir/opsets.h"
#include "ir/query.h"
#include "passes/convert_opset.h"
#include "passes/handover/rescue.h"
#include "passes/handover/shield.h"
#include "passes/inline_functions.h"
#include "passes/opset/lower.h"
#include "passes/preconditions.h"
#include "passes/repair/new_opsets.h"
#include "passes/repair/repairs.h"
#include "passes/repair/withdrawn.h"
#include "passes/simplify/simplifications.h"

/* A round undoes chains of any length, so real models settle in two to four. */
enum { MOST_ROUNDS = 64 };

typedef enum {
    STAGE_REQUIRED, /* the others count on these */
    STAGE_FIRST,
    STAGE_SWEEP, /* rewrites of single nodes, which run together */
    STAGE_ROUND,
    STAGE_SETTLED, /* only when the rest has nothing left to do, as these would hide work from it */
    STAGE_CONVERT,
    STAGE_LAST,
} Stage;

static const struct {
    const Pass *pass;
    Stage stage;
} schedule[] = {
    /* clang-format off */
    {&sort_nodes_pass, STAGE_REQUIRED},
    {&unique_names_pass, STAGE_REQUIRED},
    {&only_version_pass, STAGE_FIRST},
    {&merge_opsets_pass, STAGE_FIRST},
    {&freeze_initializers_pass, STAGE_FIRST},
    {&inline_functions_pass, STAGE_FIRST},
    {&constant_nodes_pass, STAGE_FIRST},
    {&withdrawn_operators_pass, STAGE_FIRST},
    {&declared_shapes_pass, STAGE_FIRST},
    {&fold_shapes_pass, STAGE_SWEEP},
    {&empty_concat_inputs_pass, STAGE_SWEEP},
    {&empty_split_outputs_pass, STAGE_SWEEP},
    {&no_ops_pass, STAGE_SWEEP},
    {&constant_targets_pass, STAGE_SWEEP},
    {&cast_chains_pass, STAGE_SWEEP},
    {&concat_chains_pass, STAGE_SWEEP},
    {&kept_axes_pass, STAGE_SWEEP},
    {&reshape_chains_pass, STAGE_SWEEP},
    {&slice_chains_pass, STAGE_SWEEP},
    {&transpose_chains_pass, STAGE_SWEEP},
    {&gemm_scaling_pass, STAGE_SWEEP},
    {&explicit_pads_pass, STAGE_SWEEP},
    {&average_borders_pass, STAGE_SWEEP},
    {&fold_pads_pass, STAGE_SWEEP},
    {&fold_batch_norm_pass, STAGE_SWEEP},
    {&fold_arithmetic_pass, STAGE_SWEEP},
    {&flat_products_pass, STAGE_SWEEP},
    {&operand_types_pass, STAGE_ROUND},
    {&fold_constants_pass, STAGE_ROUND},
    {&constant_branches_pass, STAGE_ROUND},
    {&dead_nodes_pass, STAGE_ROUND},
    {&unused_initializers_pass, STAGE_ROUND},
    {&equal_initializers_pass, STAGE_ROUND},
    {&common_subexpressions_pass, STAGE_ROUND},
    {&split_biases_pass, STAGE_SETTLED},
    {&guard_reductions_pass, STAGE_SETTLED},
    {&optimizer_faults_pass, STAGE_SETTLED},
    {&convert_opset_pass, STAGE_CONVERT},
    {&new_opset_pass, STAGE_CONVERT},
    {&unused_opsets_pass, STAGE_LAST},
    {&external_shapes_pass, STAGE_LAST},
    {&declare_types_pass, STAGE_LAST},
    {&ir_version_pass, STAGE_LAST},
    /* clang-format on */
};

typedef struct {
    PassContext context;
    const PruneOptions *options;
    bool is_chosen[COUNT_OF(schedule)];
} Driver;

const Pass *prune_pass_at(size_t index)
{
    return index < COUNT_OF(schedule) ? schedule[index].pass : NULL;
}

static size_t place_of(const char *name)
{
    size_t place = 0;
    while (place < COUNT_OF(schedule) && !same_string(schedule[place].pass->name, name))
        place++;
    return place;
}

static Status refuse_name(const char *name, Error *error)
{
    Suggestions suggestions = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(schedule); i++)
        suggestions_offer(&suggestions, schedule[i].pass->name);
    error_set(error, STATUS_INVALID, "there is no pass '%s'", name);
    error_hint(error, "onnx-prune --list-passes names them all");
    return suggestions_hint(&suggestions, error);
}

static Status mark(Driver *driver, const StringList *names, bool is_chosen, Error *error)
{
    for (size_t i = 0; i < names->count; i++) {
        size_t place = place_of(names->items[i]);
        if (place == COUNT_OF(schedule))
            return refuse_name(names->items[i], error);
        if (!is_chosen && schedule[place].stage == STAGE_REQUIRED)
            return fail(error, STATUS_INVALID, "'%s' cannot be skipped: the other passes need it",
                        names->items[i]);
        driver->is_chosen[place] = is_chosen;
    }
    return STATUS_OK;
}

static Status choose_passes(Driver *driver, Error *error)
{
    const PruneOptions *options = driver->options;
    for (size_t i = 0; i < COUNT_OF(schedule); i++)
        driver->is_chosen[i] = options->only.count == 0 || schedule[i].stage == STAGE_REQUIRED;
    TRY(mark(driver, &options->only, true, error));
    return mark(driver, &options->skip, false, error);
}

static bool is_chosen(const Driver *driver, const Pass *pass)
{
    return driver->is_chosen[place_of(pass->name)];
}

static Status run_stage(Driver *driver, Stage stage, Error *error)
{
    const Pass *passes[COUNT_OF(schedule)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(schedule); i++)
        if (schedule[i].stage == stage && driver->is_chosen[i])
            passes[count++] = schedule[i].pass;
    if (stage == STAGE_SWEEP && count > 0)
        return passes_sweep(&driver->context, passes, count, error);
    for (size_t i = 0; i < count; i++)
        TRY(pass_run(&driver->context, passes[i], error));
    return STATUS_OK;
}

static Status settle(Driver *driver, Error *error)
{
    const Model *model = driver->context.model;
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        size_t edits = model->edits;
        TRY(run_stage(driver, STAGE_SWEEP, error));
        TRY(run_stage(driver, STAGE_ROUND, error));
        if (model->edits == edits)
            TRY(run_stage(driver, STAGE_SETTLED, error));
        if (model->edits == edits)
            return STATUS_OK;
    }
    pass_warn(&driver->context, "stopped after %d rounds; another run may simplify more",
              MOST_ROUNDS);
    return STATUS_OK;
}

/* After the first rounds, which remove obstacles and reveal ranks and constants. */
static Status convert(Driver *driver, Error *error)
{
    PassContext *context = &driver->context;
    const PruneOptions *options = driver->options;
    int64_t present = model_opset(context->model, "");
    context->opset = options->opset;
    if (!options->opset && present < options->least_opset)
        context->opset = options->least_opset;
    if (context->opset)
        return pass_run(context, context->opset < present ? &lower_opset_pass : &convert_opset_pass,
                        error);
    if (is_chosen(driver, &new_opset_pass))
        TRY(pass_run(context, &new_opset_pass, error));
    if (!is_chosen(driver, &convert_opset_pass) || present == 0 || present >= PER_CHANNEL_OPSET)
        return STATUS_OK;

    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    const Node *obstacle = opset_obstacle(context->model, facts, PER_CHANNEL_OPSET);
    if (obstacle) {
        pass_warn(context, "stayed at opset %" PRId64 ", as %s cannot be converted to opset %d",
                  present, pass_node_name(context, obstacle), PER_CHANNEL_OPSET);
        return STATUS_OK;
    }
    context->opset = PER_CHANNEL_OPSET;
    return pass_run(context, &convert_opset_pass, error);
}

/* An old model must list each initializer as an input, which the passes do not. */
static void allow_true_initializers(Driver *driver)
{
    Model *model = driver->context.model;
    GraphList graphs = pass_graphs(&driver->context);
    for (size_t i = 0; i < graphs.count; i++)
        FOR_EACH_INITIALIZER(value, graphs.items[i])
            if (!value->is_input && model->ir_version < IR_WITH_TRUE_INITIALIZERS) {
                driver->context.pass = &ir_version_pass;
                ir_version_set(&driver->context, IR_WITH_TRUE_INITIALIZERS);
            }
}

static void warn_of_first_misfit(PassContext *context, const Facts *facts)
{
    FOR_EACH_NODE_DEEP(node, context->model->graph) {
        Text why = {0};
        if (!node_breaks_signature(&why, node, facts))
            continue;
        pass_warn(context, "the model is invalid: %s %s", pass_node_name(context, node),
                  text_finish(&why, &context->scratch));
        return;
    }
}

static Status warn_of_faults(PassContext *context, Error *error)
{
    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    const Conflict *conflict = facts_fatal_conflict(facts);
    if (conflict)
        pass_warn(context, "the model cannot run: %s %s", pass_node_name(context, conflict->node),
                  conflict->message);
    else
        warn_of_first_misfit(context, facts);
    return STATUS_OK;
}

static Status prune(Driver *driver, Error *error)
{
    PassContext *context = &driver->context;
    TRY(choose_passes(driver, error));
    TRY(model_require_rewritable(context->model, error));
    TRY(run_stage(driver, STAGE_REQUIRED, error));
    TRY(run_stage(driver, STAGE_FIRST, error));
    TRY(settle(driver, error));

    size_t edits = context->model->edits;
    TRY(convert(driver, error));
    if (driver->options->rescue)
        TRY(pass_run(context, &rescue_pass, error));
    if (context->model->edits != edits)
        TRY(settle(driver, error));

    /* A simpler graph may show more of the declared shapes to be wrong. */
    if (is_chosen(driver, &declared_shapes_pass))
        TRY(pass_run(context, &declared_shapes_pass, error));
    TRY(warn_of_faults(context, error));
    if (driver->options->shield)
        TRY(pass_run(context, &shield_pass, error));
    TRY(run_stage(driver, STAGE_LAST, error));
    allow_true_initializers(driver);
    return pass_status(context, error);
}

Status model_prune(Model *model, const PruneOptions *options, ChangeLog *log, Error *error)
{
    Driver driver = {.options = options};
    driver.context = (PassContext){.model = model,
                                   .log = log,
                                   .only_fatal = options->only_fatal,
                                   .after_pass = options->after_pass,
                                   .user = options->user};
    Status status = prune(&driver, error);
    pass_context_close(&driver.context);
    return status;
}

#include "quant/plan/recipe.h"

#include "base/memory.h"
#include "ir/query.h"
#include "passes/convert_opset.h"
#include "quant/forms/forms.h"
#include "quant/ort/kernels.h"
#include "quant/weights/tables.h"

enum { SIXTEEN_BIT_OPSET = 21, LARGEST_GATE = 1 << 13 };

Status recipe_make(Recipe *recipe, const Subject *subject, const bool *spared, Error *error)
{
    *recipe = (Recipe){.subject = subject, .options = subject->options};
    recipe->nodes = ARENA_ARRAY(&recipe->arena, NodeChoice, subject->model->nodes.count);
    recipe->values = ARENA_ARRAY(&recipe->arena, ValueChoice, subject->model->values.count);
    TRY(arena_status(&recipe->arena, error));
    recipe_place(recipe, spared);
    if (recipe->options->dynamic)
        return STATUS_OK;
    if (takes_step(recipe->options, STEP_EQUALIZE))
        recipe_equalize(recipe);
    TRY(arena_status(&recipe->arena, error));
    recipe_choose_scales(recipe);
    return arena_status(&recipe->arena, error);
}

void recipe_free(Recipe *recipe)
{
    arena_free(&recipe->arena);
}

static Status write_dynamic(Model *model, const Recipe *recipe, Error *error)
{
    bool *chosen = memory_new(model->nodes.count, sizeof *chosen);
    if (!chosen)
        return fail_memory(error);
    for (size_t id = 0; id < recipe->subject->model->nodes.count; id++)
        chosen[id] = recipe->nodes[id].reads_integers;
    DynamicOptions options = {recipe->options->target, recipe->options->per_tensor, chosen};
    Status status = quantize_dynamically(model, &options, error);
    memory_free(chosen);
    return status;
}

static Status allow_sixteen_bits(Model *model, Error *error)
{
    ChangeLog log = {0};
    PassContext context = {.model = model, .log = &log, .opset = SIXTEEN_BIT_OPSET};
    Status status = pass_run(&context, &convert_opset_pass, error);
    pass_context_close(&context);
    change_log_free(&log);
    model->ir_version = MAX(model->ir_version, opset_ir_version(SIXTEEN_BIT_OPSET));
    if (status != STATUS_OK)
        return error_prefix(error, "16-bit activations need opset %d", SIXTEEN_BIT_OPSET);
    return STATUS_OK;
}

Status recipe_write(Model **model, const Recipe *recipe, Error *error)
{
    const QuantOptions *options = recipe->options;
    TRY(model_clone(model, recipe->subject->model, error));
    FOR_EACH_NODE(node, recipe->subject->model->graph)
        if (node_choice(recipe, node)->reads_table)
            quantize_table((*model)->nodes.items[node->id]);
    TRY(model_status(*model, error));
    if (options->dynamic)
        return write_dynamic(*model, recipe, error);
    recipe_write_qdq(*model, recipe);
    TRY(model_status(*model, error));
    TRY(fit_kernels(*model, recipe, error));
    if (element_bits(options->activation) > 8 && model_opset(*model, "") < SIXTEEN_BIT_OPSET)
        TRY(allow_sixteen_bits(*model, error));
    return options->form == FORM_QOPERATOR ? lower_to_qoperator(*model, error) : STATUS_OK;
}

bool recipe_reads_integer(const Recipe *recipe, const Node *node, size_t index)
{
    const NodeChoice *choice = node_choice(recipe, node);
    return choice->reads_integers ? node_reads_activation(node, index)
                                  : choice->skip && choice->skip == node->inputs[index];
}

bool recipe_writes_integer(const Recipe *recipe, const Value *value)
{
    return value->producer && node_choice(recipe, value->producer)->writes_integers;
}

const float *recipe_own_factors(const Recipe *recipe, const Value *value)
{
    const ValueChoice *choice = value_choice(recipe, value);
    return choice->is_smoothed ? NULL : choice->factors;
}

int64_t gate_repeats(const Recipe *recipe, const Value *value, size_t channels)
{
    const Fact *fact = fact_of(recipe->subject->facts, value);
    int64_t width;
    bool is_fixed =
        fact->has_rank && fact->rank > 2 && expr_number(&width, fact->dims[fact->rank - 1]);
    return is_fixed && width > 0 && width <= LARGEST_GATE / (int64_t)channels ? width : 1;
}

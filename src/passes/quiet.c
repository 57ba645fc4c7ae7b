#include "passes/quiet.h"

#include "passes/repair/new_opsets.h"
#include "passes/repair/repairs.h"
#include "passes/repair/withdrawn.h"

Status pass_run_quietly(Model *model, const Pass *pass, int64_t opset, Error *error)
{
    ChangeLog unshown = {0};
    PassContext context = {.model = model, .log = &unshown, .opset = opset};
    Status status = pass_run(&context, pass, error);
    pass_context_close(&context);
    change_log_free(&unshown);
    return status;
}

Status model_prune_quietly(Model *model, const PruneOptions *options, Error *error)
{
    ChangeLog unshown = {0};
    Status status = model_prune(model, options, &unshown, error);
    change_log_free(&unshown);
    return status;
}

Status model_make_loadable(Model *model, Error *error)
{
    const char *names[] = {
        merge_opsets_pass.name,  withdrawn_operators_pass.name, declared_shapes_pass.name,
        explicit_pads_pass.name, operand_types_pass.name,       new_opset_pass.name,
        unused_opsets_pass.name, external_shapes_pass.name,     ir_version_pass.name,
    };
    PruneOptions options = {.only = {names, COUNT_OF(names), COUNT_OF(names)}, .only_fatal = true};
    return model_prune_quietly(model, &options, error);
}

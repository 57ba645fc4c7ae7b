#include "passes/prepare/sizes.h"

#include "base/suggest.h"
#include "infer/facts.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "passes/metadata.h"

enum { MOST_LISTED = 12 };

/* `arena` is the one that the names were gathered in. */
static Status fail_unlisted(Arena *arena, const StringList *names, const char *typed,
                            const char *what, Error *error)
{
    TRY(arena_status(arena, error));
    if (names->count == 0)
        return fail(error, STATUS_INVALID, "the model has no %s '%s', nor any other", what, typed);
    Suggestions suggestions = {.typed = typed};
    Text list = {0};
    for (size_t i = 0; i < names->count; i++) {
        suggestions_offer(&suggestions, names->items[i]);
        if (i < MOST_LISTED)
            text_printf(&list, "%s'%s'", i > 0 ? ", " : "", names->items[i]);
    }
    if (names->count > MOST_LISTED)
        text_printf(&list, " and %zu more", names->count - MOST_LISTED);
    const char *listed = text_finish(&list, arena);
    TRY(arena_status(arena, error));
    error_set(error, STATUS_INVALID, "the model has no %s '%s'; it has %s", what, typed, listed);
    return suggestions_hint(&suggestions, error);
}

static Status find_input(Port **port, Model *model, const char *name, Error *error)
{
    StringList names = {0};
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        *port = &model->graph->inputs.items[i];
        const Value *value = (*port)->value;
        if (value->initializer)
            continue;
        if (same_string(value->name, name))
            return STATUS_OK;
        VECTOR_PUSH(&model->arena, &names, value->name);
    }
    return fail_unlisted(&model->arena, &names, name, "input", error);
}

/* With every size of that name replaced; for a NULL name, with every size left open. */
static const Type *replace_sizes(Arena *arena, const Type *type, const char *name, Dimension size)
{
    Type *copy = NULL;
    for (size_t axis = 0; type && axis < type->rank; axis++) {
        const char *own = dimension_name(&type->dims[axis]);
        if (name && !(own && same_string(own, name)))
            continue;
        copy = copy ? copy : type_copy(arena, type);
        if (copy)
            copy->dims[axis] = size;
    }
    return copy ? copy : type;
}

static void replace_in_ports(Model *model, PortList *ports, const char *name, Dimension size)
{
    for (size_t i = 0; i < ports->count; i++)
        port_set_type(&ports->items[i],
                      replace_sizes(&model->arena, ports->items[i].type, name, size));
}

/* In all declarations but those of the model's inputs. */
static void replace_downstream(Model *model, const char *name, Dimension size)
{
    replace_in_ports(model, &model->graph->outputs, name, size);
    for (size_t id = 0; id < model->values.count; id++) {
        Value *value = model->values.items[id];
        if (value->declared && value->producer && !value->is_removed)
            value_declare(value, replace_sizes(&model->arena, value->declared, name, size));
    }
}

static Dimension owned(Model *model, Dimension size)
{
    size.name = size.name ? arena_strdup(&model->arena, size.name) : NULL;
    return size;
}

static void set_named_size(Model *model, const char *name, Dimension size)
{
    replace_in_ports(model, &model->graph->inputs, name, size);
    replace_downstream(model, name, size);
}

static Status apply_input(Model *model, const SizeSetting *setting, Error *error)
{
    Port *port = NULL;
    TRY(find_input(&port, model, setting->name, error));
    const Type *old = port->type;
    if (!old || old->kind != TYPE_TENSOR)
        return fail(error, STATUS_INVALID, "input '%s' is not declared as a tensor", setting->name);
    if (old->has_shape && old->rank != setting->count)
        return fail(error, STATUS_INVALID, "input '%s' has %zu size%s, but --input gives %zu",
                    setting->name, old->rank, plural(old->rank), setting->count);
    Type *type = type_tensor(&model->arena, old->element, setting->count, NULL);
    for (size_t axis = 0; type && axis < type->rank; axis++) {
        const Dimension *before = old->has_shape ? &old->dims[axis] : &(Dimension){0};
        Dimension size = type->dims[axis] = owned(model, setting->sizes[axis]);
        if (dimension_name(before))
            set_named_size(model, before->name, size);
        else if (before->has_value && before->value >= 0 &&
                 (size.name || size.value != before->value))
            replace_downstream(model, NULL, (Dimension){0});
    }
    port_set_type(port, type);
    return STATUS_OK;
}

static StringList dynamic_names(Model *model)
{
    StringList names = {0};
    Table seen = {0};
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        const Type *type = model->graph->inputs.items[i].type;
        for (size_t axis = 0; type && axis < type->rank; axis++) {
            const char *name = dimension_name(&type->dims[axis]);
            if (!name || table_get(&seen, name))
                continue;
            table_put(&seen, &model->arena, name, name);
            VECTOR_PUSH(&model->arena, &names, name);
        }
    }
    return names;
}

/* Gives sizes without a name the names under which onnx-shapes shows them. */
static Status name_sizes(Model *model, Error *error)
{
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        Port *port = &model->graph->inputs.items[i];
        Type *type =
            port->type && !port->value->initializer ? type_copy(&model->arena, port->type) : NULL;
        for (size_t axis = 0; type && axis < type->rank; axis++) {
            Dimension *size = &type->dims[axis];
            if (!(size->has_value && size->value >= 0) && !dimension_name(size))
                *size = (Dimension){.name = unnamed_size_name(&model->arena, port->value, axis)};
        }
        if (type)
            port_set_type(port, type);
    }
    return model_status(model, error);
}

static Status apply_dims(Model *model, const SizeSettings *dims, Error *error)
{
    TRY(name_sizes(model, error));
    StringList names = dynamic_names(model);
    for (size_t i = 0; i < dims->count; i++) {
        const SizeSetting *setting = &dims->items[i];
        size_t found = 0;
        while (found < names.count && !same_string(names.items[found], setting->name))
            found++;
        if (found == names.count)
            return fail_unlisted(&model->arena, &names, setting->name, "dynamic size", error);
        set_named_size(model, setting->name, owned(model, setting->sizes[0]));
    }
    return STATUS_OK;
}

Status sizes_apply(Model *model, const SizeOptions *options, Error *error)
{
    Interface before = interface_of(model);
    if (options->dims.count > 0)
        TRY(apply_dims(model, &options->dims, error));
    for (size_t i = 0; i < options->inputs.count; i++)
        TRY(apply_input(model, &options->inputs.items[i], error));
    return metadata_follow(model, &before, error);
}

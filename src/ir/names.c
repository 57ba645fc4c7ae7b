/* Each table maps a name to the last number tried after it. Tools that only read never fill them.
 */
#include "ir/names.h"

void names_note(Model *model, Table *names, const char *name)
{
    if (model->names_are_indexed && *name && !table_get(names, name))
        table_put(names, &model->arena, name, ARENA_NEW(&model->arena, size_t));
}

static void index_names(Model *model)
{
    if (model->names_are_indexed)
        return;
    model->names_are_indexed = true;
    for (size_t i = 0; i < model->values.count; i++)
        names_note(model, &model->value_names, model->values.items[i]->name);
    for (size_t i = 0; i < model->nodes.count; i++)
        names_note(model, &model->node_names, model->nodes.items[i]->name);
}

static const char *fresh_name(Model *model, Table *names, const char *stem)
{
    index_names(model);
    const char *name = stem = *stem ? stem : "unnamed";
    size_t *number = table_get(names, stem);
    while (number && table_get(names, name))
        name = arena_printf(&model->arena, "%s_%zu", stem, ++*number);
    names_note(model, names, name);
    return name;
}

const char *fresh_value_name(Model *model, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *stem = arena_vprintf(&model->arena, format, arguments);
    va_end(arguments);
    return fresh_name(model, &model->value_names, stem);
}

const char *fresh_node_name(Model *model, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *stem = arena_vprintf(&model->arena, format, arguments);
    va_end(arguments);
    return fresh_name(model, &model->node_names, stem);
}

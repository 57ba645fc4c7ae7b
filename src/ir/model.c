#include "ir/model.h"

#include "base/memory.h"
#include "ir/edit.h"
#include "ir/query.h"

enum { NEW_MODEL_IR_VERSION = 8 };

Status model_new(Model **model, int64_t opset, Error *error)
{
    *model = NULL;
    Model *made = memory_new(1, sizeof *made);
    if (!made)
        return fail_memory(error);
    made->references = 1;
    made->path = made->producer_name = made->producer_version = "";
    made->ir_version = NEW_MODEL_IR_VERSION;
    made->graph = graph_new(made, "main");
    if (opset > 0)
        model_set_opset(made, "", opset);
    if (made->arena.failed) {
        model_free(made);
        return fail_memory(error);
    }
    *model = made;
    return STATUS_OK;
}

void model_free(Model *model)
{
    while (model && --model->references == 0) {
        Model *source = model->source;
        for (size_t i = 0; !source && i < model->files.count; i++)
            mapping_close(model->files.items[i]);
        arena_free(&model->arena);
        memory_free(model);
        model = source;
    }
}

int64_t model_opset(const Model *model, const char *domain)
{
    return opsets_version(&model->opsets, domain);
}

void model_set_opset(Model *model, const char *domain, int64_t version)
{
    bool found = false;
    for (size_t i = 0; i < model->opsets.count; i++) {
        if (same_string(model->opsets.items[i].domain, domain)) {
            model->opsets.items[i].version = version;
            found = true;
        }
    }
    if (!found)
        VECTOR_PUSH(&model->arena, &model->opsets,
                    (Opset){.domain = arena_strdup(&model->arena, domain), .version = version});
    model->edits++;
}

/* The table under that key, made on first use. Accepts NULL, which it gives if the arena fails. */
static Table *inner_table(Table *outer, Arena *arena, const char *key)
{
    Table *inner = outer ? table_get(outer, key) : NULL;
    if (outer && !inner) {
        inner = ARENA_NEW(arena, Table);
        table_put(outer, arena, key, inner);
    }
    return inner;
}

void model_add_function(Model *model, Function *function)
{
    Arena *arena = &model->arena;
    VECTOR_PUSH(arena, &model->functions, function);
    Table *overloads = inner_table(&model->function_index, arena, function->domain);
    Table *names = inner_table(overloads, arena, function->overload);
    if (names && !table_get(names, function->name))
        table_put(names, arena, function->name, function);
    model->edits++;
}

Function *model_function(const Model *model, const char *domain, const char *overload,
                         const char *name)
{
    const Table *overloads = table_get(&model->function_index, domain);
    const Table *names = overloads ? table_get(overloads, overload) : NULL;
    return names ? table_get(names, name) : NULL;
}

void model_clear_functions(Model *model)
{
    model->functions.count = 0;
    model->function_index = (Table){0};
    model->edits++;
}

static size_t metadata_index(const Model *model, const char *key)
{
    size_t index = 0;
    while (index < model->metadata.count && !same_string(model->metadata.items[index].key, key))
        index++;
    return index;
}

const char *model_metadata(const Model *model, const char *key)
{
    size_t index = metadata_index(model, key);
    return index < model->metadata.count ? model->metadata.items[index].value : NULL;
}

void model_set_metadata(Model *model, const char *key, const char *value)
{
    Arena *arena = &model->arena;
    size_t index = metadata_index(model, key);
    bool found = index < model->metadata.count;
    if (found && value)
        model->metadata.items[index].value = arena_strdup(arena, value);
    else if (found)
        VECTOR_REMOVE(&model->metadata, index);
    else if (value)
        VECTOR_PUSH(arena, &model->metadata,
                    (Metadata){arena_strdup(arena, key), arena_strdup(arena, value), NULL});
}

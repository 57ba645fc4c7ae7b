#include "compare/layers/factors.h"

#include <math.h>
#include <stdlib.h>

#define FACTORS_WORD "factors "
#define TENSOR_WORD "tensor "

static bool same_factors(ChannelFactors a, ChannelFactors b)
{
    bool same = a.axis == b.axis && a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = a.values[i] == b.values[i];
    return same;
}

void factors_add(FactorRecord *record, const char *tensor, ChannelFactors factors)
{
    if (strchr(tensor, '\n'))
        return;
    if (!same_factors(factors, record->last)) {
        text_printf(&record->text, FACTORS_WORD "%d", (int)factors.axis);
        for (size_t i = 0; i < factors.count; i++)
            text_printf(&record->text, " %.4g", factors.values[i]);
        text_append(&record->text, "\n");
        record->last = factors;
    }
    text_printf(&record->text, TENSOR_WORD "%s\n", tensor);
}

void factors_store(Model *model, FactorRecord *record)
{
    model->arena.failed |= record->text.failed;
    if (record->text.length > 0)
        model_set_metadata(model, FACTORS_METADATA_KEY, text_string(&record->text));
    text_free(&record->text);
}

static const ChannelFactors *parse_factors(Arena *arena, const char *numbers)
{
    char *end;
    long axis = strtol(numbers, &end, 10);
    VECTOR(float) values = {0};
    while (*end == ' ') {
        float value = strtof(end, &end);
        if (!isnormal(value))
            return NULL;
        VECTOR_PUSH(arena, &values, value);
    }
    if (*end || values.count == 0 || axis >= 0 || axis < -MAX_RANK)
        return NULL;
    ChannelFactors factors = {axis, values.count, values.items};
    return arena_copy(arena, &factors, 1, sizeof factors);
}

Table factors_read(Arena *arena, const Model *model)
{
    Table table = {0};
    const ChannelFactors *factors = NULL;
    const char *text = model_metadata(model, FACTORS_METADATA_KEY);
    while (text && *text && !arena->failed) {
        size_t length = strcspn(text, "\n");
        const char *line = arena_strndup(arena, text, length);
        if (starts_with(line, FACTORS_WORD))
            factors = parse_factors(arena, line + strlen(FACTORS_WORD));
        else if (factors && starts_with(line, TENSOR_WORD))
            table_put(&table, arena, line + strlen(TENSOR_WORD), factors);
        text += length + (text[length] == '\n');
    }
    return table;
}

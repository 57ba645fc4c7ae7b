#include "quant/result.h"

void quant_warn(QuantResult *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&result->arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(&result->arena, &result->warnings, message);
}

void quant_result_free(QuantResult *result)
{
    model_free(result->model);
    arena_free(&result->arena);
    *result = (QuantResult){0};
}

#include "infer/evaluation/view.h"

#include <fp16.h>

void view_whole(View *view, const Tensor *tensor)
{
    *view = (View){.rank = tensor->rank};
    size_t stride = 1;
    for (size_t axis = tensor->rank; axis-- > 0;) {
        view->sizes[axis] = (size_t)tensor->dims[axis];
        view->strides[axis] = stride;
        stride *= view->sizes[axis];
    }
}

bool view_broadcast(View *view, const Tensor *tensor, const Tensor *result)
{
    if (tensor->rank > result->rank)
        return false;
    *view = (View){.rank = result->rank};
    size_t added = result->rank - tensor->rank;
    size_t stride = 1;
    for (size_t axis = result->rank; axis-- > 0;) {
        int64_t size = axis < added ? 1 : tensor->dims[axis - added];
        if (size != 1 && size != result->dims[axis])
            return false;
        view->sizes[axis] = (size_t)result->dims[axis];
        view->strides[axis] = size == 1 ? 0 : stride;
        stride *= (size_t)size;
    }
    return true;
}

bool view_matches(const View *view, const Tensor *tensor)
{
    if (view->rank != tensor->rank)
        return false;
    for (size_t axis = 0; axis < view->rank; axis++)
        if (view->sizes[axis] != (size_t)tensor->dims[axis])
            return false;
    return true;
}

/* Takes the last axes out of the walk while their elements lie side by side, and counts those. */
static size_t take_run(View *view)
{
    size_t run = 1;
    for (; view->rank > 0; view->rank--) {
        size_t last = view->rank - 1;
        if (view->sizes[last] != 1 && view->strides[last] != run)
            break;
        run *= view->sizes[last];
    }
    return run;
}

/* Inlined with a constant `run_bytes`, each copy is one move. */
static inline void copy_runs(Tensor *result, const Tensor *source, View *view, size_t run_bytes)
{
    size_t width = element_bits(source->type) / 8;
    uint8_t *data = tensor_data(result);
    for (size_t done = 0; done < result->payload.size; done += run_bytes)
        memcpy(data + done, source->payload.data + view_next(view) * width, run_bytes);
}

void view_copy(Tensor *result, const Tensor *source, View *view)
{
    size_t run_bytes = take_run(view) * (element_bits(source->type) / 8);
    if (run_bytes == sizeof(float))
        copy_runs(result, source, view, sizeof(float));
    else
        copy_runs(result, source, view, run_bytes);
}

/* The types that weights come in have loops of their own, which are several times as fast. */

void view_read_reals(double *values, const Tensor *source, View *view, size_t count)
{
    const uint8_t *data = source->payload.data;
    if (source->type == ELEMENT_FLOAT) {
        for (size_t i = 0; i < count; i++) {
            float value;
            memcpy(&value, data + view_next(view) * sizeof value, sizeof value);
            values[i] = value;
        }
    } else if (source->type == ELEMENT_FLOAT16) {
        for (size_t i = 0; i < count; i++) {
            uint16_t bits;
            memcpy(&bits, data + view_next(view) * sizeof bits, sizeof bits);
            values[i] = fp16_ieee_to_fp32_value(bits);
        }
    } else {
        for (size_t i = 0; i < count; i++)
            values[i] = tensor_real(source, view_next(view));
    }
}

void write_reals(Tensor *result, size_t first, const double *values, size_t count)
{
    if (result->type == ELEMENT_FLOAT) {
        float *floats = tensor_data(result);
        for (size_t i = 0; i < count; i++)
            floats[first + i] = (float)values[i];
    } else if (result->type == ELEMENT_FLOAT16) {
        uint16_t *halves = tensor_data(result);
        for (size_t i = 0; i < count; i++)
            halves[first + i] = fp16_ieee_from_fp32_value((float)values[i]);
    } else {
        for (size_t i = 0; i < count; i++)
            tensor_set_real(result, first + i, values[i]);
    }
}

/* Reading and writing single elements. */
#include <fp16.h>
#include <math.h>

#include "ir/tensor.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "ONNX data is used in place");

static uint64_t load_bits(const Tensor *tensor, size_t index)
{
    const uint8_t *data = tensor->payload.data;
    size_t width = element_bits(tensor->type);
    if (width < 8)
        return (data[index * width / 8] >> (index * width % 8)) & ((1U << width) - 1);
    uint64_t bits = 0;
    memcpy(&bits, data + index * (width / 8), width / 8);
    return bits;
}

static void store_bits(Tensor *tensor, size_t index, uint64_t bits)
{
    uint8_t *data = tensor_data(tensor);
    size_t width = element_bits(tensor->type);
    if (width >= 8) {
        memcpy(data + index * (width / 8), &bits, width / 8);
        return;
    }
    size_t shift = index * width % 8;
    unsigned mask = ((1U << width) - 1) << shift;
    uint8_t *byte = &data[index * width / 8];
    *byte = (uint8_t)((*byte & ~mask) | ((bits << shift) & mask));
}

static int64_t saturate(double value)
{
    if (isnan(value))
        return 0;
    if (value >= 0x1p63)
        return INT64_MAX;
    return value <= -0x1p63 ? INT64_MIN : (int64_t)value;
}

static uint32_t bfloat16_from(float value)
{
    uint32_t bits = fp32_to_bits(value);
    if (isnan(value))
        return bits >> 16 | 0x40;
    return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

int64_t tensor_int(const Tensor *tensor, size_t index)
{
    if (element_is_float(tensor->type))
        return saturate(tensor_real(tensor, index));
    uint64_t bits = load_bits(tensor, index);
    if (tensor->type == ELEMENT_BOOL)
        return bits != 0;
    if (!element_is_signed_integer(tensor->type))
        return (int64_t)bits;
    uint64_t sign = (uint64_t)1 << (element_bits(tensor->type) - 1);
    return (int64_t)((bits ^ sign) - sign);
}

double tensor_real(const Tensor *tensor, size_t index)
{
    switch (tensor->type) {
    case ELEMENT_FLOAT: {
        float value;
        memcpy(&value, tensor->payload.data + index * sizeof value, sizeof value);
        return value;
    }
    case ELEMENT_DOUBLE:
        return fp64_from_bits(load_bits(tensor, index));
    case ELEMENT_FLOAT16:
        return fp16_ieee_to_fp32_value((uint16_t)load_bits(tensor, index));
    case ELEMENT_BFLOAT16:
        return fp32_from_bits((uint32_t)load_bits(tensor, index) << 16);
    case ELEMENT_UINT64:
        return (double)load_bits(tensor, index);
    default:
        return (double)tensor_int(tensor, index);
    }
}

void tensor_read_floats(float *out, const Tensor *tensor, size_t first, size_t count)
{
    if (tensor->type == ELEMENT_FLOAT && count > 0) {
        memcpy(out, tensor->payload.data + first * sizeof *out, count * sizeof *out);
        return;
    }
    if (tensor->type == ELEMENT_FLOAT16) {
        const uint8_t *bytes = tensor->payload.data;
        for (size_t i = 0, at = 2 * first; i < count; i++, at += 2)
            out[i] = fp16_ieee_to_fp32_value((uint16_t)(bytes[at] | bytes[at + 1] << 8));
        return;
    }
    for (size_t i = 0; i < count; i++)
        out[i] = (float)tensor_real(tensor, first + i);
}

void tensor_set_real(Tensor *tensor, size_t index, double value)
{
    switch (tensor->type) {
    case ELEMENT_FLOAT:
        store_bits(tensor, index, fp32_to_bits((float)value));
        break;
    case ELEMENT_DOUBLE:
        store_bits(tensor, index, fp64_to_bits(value));
        break;
    case ELEMENT_FLOAT16:
        store_bits(tensor, index, fp16_ieee_from_fp32_value((float)value));
        break;
    case ELEMENT_BFLOAT16:
        store_bits(tensor, index, bfloat16_from((float)value));
        break;
    case ELEMENT_BOOL:
        store_bits(tensor, index, value != 0);
        break;
    default:
        store_bits(tensor, index, (uint64_t)saturate(value));
    }
}

void tensor_set_int(Tensor *tensor, size_t index, int64_t value)
{
    if (element_is_integer(tensor->type))
        store_bits(tensor, index, (uint64_t)value);
    else
        tensor_set_real(tensor, index, (double)value);
}

/* The operators of ONNX Runtime, TensorRT and MMDeploy. See Op for the columns. */
#include "infer/ops/table.h"

/* Every third input, from the third on. */
#define CONCATENATED 0x24924924U

static const Op microsoft[] = {
    {"Attention", 1, infer_self_attention, NULL, 0, INPUT(0) | INPUT(1) | INPUT(2), NONE},
    {"BiasAdd", 1, infer_unary, NULL, OP_ELEMENTWISE, ALL, NONE},
    {"BiasDropout", 1, infer_dropout, NULL, OP_RANDOM, INPUT(0) | INPUT(1) | INPUT(2), NONE},
    {"BiasGelu", 1, infer_unary, NULL, OP_ELEMENTWISE, ALL, NONE},
    {"BiasSoftmax", 1, infer_unary, NULL, OP_NORMALIZES, ALL, NONE},
    {"BiasSplitGelu", 1, infer_bias_split_gelu, NULL, 0, ALL, NONE},
    {"CDist", 1, infer_distances, NULL, 0, ALL, NONE},
    {"CropAndResize", 1, infer_crop_and_resize, NULL, 0, FIRST, INPUT(3)},
    {"DequantizeLinear", 1, infer_dequantize_linear, NULL, OP_QUANTIZED, FIRST, NONE},
    {"DynamicQuantizeLSTM", 1, infer_recurrent, NULL, OP_QUANTIZED, INPUT(0) | INPUT(1) | INPUT(2), NONE},
    {"DynamicQuantizeMatMul", 1, infer_matmul_to_float, NULL, OP_QUANTIZED, INPUT(0) | INPUT(1), NONE},
    {"EmbedLayerNormalization", 1, infer_embed_normalization, NULL, OP_NORMALIZES, AFTER_SECOND, NONE},
    {"FastGelu", 1, infer_unary, NULL, OP_ELEMENTWISE, ALL, NONE},
    {"FusedConv", 1, infer_conv, NULL, 0, ALL, NONE},
    {"FusedGemm", 1, infer_gemm, NULL, 0, ALL, NONE},
    {"FusedMatMul", 1, infer_fused_matmul, NULL, 0, ALL, NONE},
    {"FusedMatMulActivation", 1, infer_fused_matmul, NULL, 0, ALL, NONE},
    {"GatherBlockQuantized", 1, infer_gather_blocks, NULL, OP_QUANTIZED, FIRST, NONE},
    {"GatherND", 1, infer_gather_nd, evaluate_gather_nd, OP_MOVES_DATA, FIRST, NONE},
    {"Gelu", 1, infer_unary, NULL, OP_ELEMENTWISE, FIRST, NONE},
    {"GemmFastGelu", 1, infer_fused_matmul, NULL, 0, ALL, NONE},
    {"GridSample", 1, infer_grid_sample, NULL, 0, FIRST, NONE},
    {"GroupNorm", 1, infer_unary, NULL, OP_NORMALIZES, ALL, NONE},
    {"GroupQueryAttention", 1, infer_group_query_attention, NULL, 0, INPUT(0) | INPUT(1) | INPUT(2), INPUT(6)},
    {"Inverse", 1, infer_unary, NULL, 0, FIRST, NONE},
    {"LongformerAttention", 1, infer_unary, NULL, 0, INPUT(0) | INPUT(1) | INPUT(2), NONE},
    {"MatMulBnb4", 1, infer_packed_matmul, NULL, OP_QUANTIZED, INPUT(0) | INPUT(1), NONE},
    {"MatMulIntegerToFloat", 1, infer_matmul_to_float, NULL, OP_QUANTIZED, INPUT(0) | INPUT(1), NONE},
    {"MatMulNBits", 1, infer_packed_matmul, NULL, OP_QUANTIZED, INPUT(0) | INPUT(1), NONE},
    {"MoE", 1, infer_unary, NULL, 0, ALL, NONE},
    {"MultiHeadAttention", 1, infer_multi_head_attention, NULL, 0, INPUT(0) | INPUT(1) | INPUT(2), NONE},
    {"NhwcConv", 1, infer_nhwc_conv, NULL, 0, ALL, NONE},
    {"NhwcFusedConv", 1, infer_nhwc_conv, NULL, 0, ALL, NONE},
    {"NhwcMaxPool", 1, infer_qlinear_pool, NULL, 0, FIRST, NONE},
    {"PackedAttention", 1, infer_packed_attention, NULL, 0, INPUT(0) | INPUT(1) | INPUT(2), NONE},
    {"PackedMultiHeadAttention", 1, infer_packed_attention, NULL, 0, INPUT(0) | INPUT(1) | INPUT(2), NONE},
    {"QAttention", 1, infer_quantized_attention, NULL, OP_QUANTIZED, INPUT(0) | INPUT(1) | INPUT(2), NONE},
    {"QEmbedLayerNormalization", 1, infer_embed_normalization, NULL, OP_QUANTIZED, INPUT(2) | INPUT(3) | INPUT(4), NONE},
    {"QGemm", 1, infer_qgemm, NULL, OP_QUANTIZED, INPUT(0) | INPUT(3) | INPUT(6), NONE},
    {"QLinearAdd", 1, infer_qlinear_binary, NULL, OP_QUANTIZED, INPUT(0) | INPUT(3), NONE},
    {"QLinearAveragePool", 1, infer_qlinear_pool, NULL, OP_QUANTIZED, FIRST, NONE},
    {"QLinearConcat", 1, infer_qlinear_concat, NULL, OP_QUANTIZED, CONCATENATED, NONE},
    {"QLinearConv", 1, infer_qlinear_conv, NULL, OP_QUANTIZED, INPUT(0) | INPUT(3) | INPUT(8), NONE},
    {"QLinearGlobalAveragePool", 1, infer_qlinear_global_pool, NULL, OP_QUANTIZED, FIRST, NONE},
    {"QLinearLeakyRelu", 1, infer_unary, NULL, OP_QUANTIZED, FIRST, NONE},
    {"QLinearMul", 1, infer_qlinear_binary, NULL, OP_QUANTIZED, INPUT(0) | INPUT(3), NONE},
    {"QLinearReduceMean", 1, infer_qlinear_reduce, NULL, OP_QUANTIZED, FIRST, NONE},
    {"QLinearSigmoid", 1, infer_unary, NULL, OP_QUANTIZED, FIRST, NONE},
    {"QLinearSoftmax", 1, infer_unary, NULL, OP_QUANTIZED, FIRST, NONE},
    {"QLinearWhere", 1, infer_qlinear_where, NULL, OP_QUANTIZED, INPUT(1) | INPUT(4), NONE},
    {"QMoE", 1, infer_unary, NULL, OP_QUANTIZED, INPUT(0) | INPUT(1), NONE},
    {"QuantizeLinear", 1, infer_quantize_linear, NULL, OP_QUANTIZED, FIRST, NONE},
    {"QuickGelu", 1, infer_unary, NULL, OP_ELEMENTWISE, FIRST, NONE},
    {"RelativePositionBias", 1, infer_relative_position_bias, NULL, 0, FIRST, REST},
    {"RemovePadding", 1, infer_remove_padding, NULL, OP_DATA_DEPENDENT, FIRST, NONE},
    {"RestorePadding", 1, infer_restore_padding, NULL, 0, FIRST, NONE},
    {"RotaryEmbedding", 1, infer_unary, NULL, 0, INPUT(0) | INPUT(2) | INPUT(3), NONE},
    {"SkipGroupNorm", 1, infer_skip_normalization, NULL, OP_NORMALIZES, ALL, NONE},
    {"SkipLayerNormalization", 1, infer_skip_normalization, NULL, OP_NORMALIZES, ALL, NONE},
    {"SkipSimplifiedLayerNormalization", 1, infer_skip_normalization, NULL, OP_NORMALIZES, ALL, NONE},
    {"TransposeMatMul", 1, infer_fused_matmul, NULL, 0, ALL, NONE},
    {"Trilu", 1, infer_unary, evaluate_trilu, 0, FIRST, NONE},
};
const OpTable microsoft_ops = {microsoft, COUNT_OF(microsoft)};

static const Op tensorrt[] = {
    {"BatchedNMSDynamic_TRT", 1, infer_batched_nms, NULL, 0, ALL, NONE},
    {"BatchedNMS_TRT", 1, infer_batched_nms, NULL, 0, ALL, NONE},
    {"EfficientNMS_TRT", 1, infer_efficient_nms, NULL, 0, ALL, NONE},
};
const OpTable tensorrt_ops = {tensorrt, COUNT_OF(tensorrt)};

static const Op mmdeploy[] = {
    {"NMSRotated", 1, infer_rotated_nms, NULL, OP_DATA_DEPENDENT, ALL, NONE},
    {"TRTBatchedNMS", 1, infer_mmdeploy_nms, NULL, 0, ALL, NONE},
    {"TRTBatchedRotatedNMS", 1, infer_mmdeploy_nms, NULL, 0, ALL, NONE},
};
const OpTable mmdeploy_ops = {mmdeploy, COUNT_OF(mmdeploy)};

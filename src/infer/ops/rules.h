/* Inference for the operators that infer/common does not cover. */
#ifndef INFER_OPS_RULES_H
#define INFER_OPS_RULES_H

#include "infer/common/rules.h"

/* algebra.c */
InferFunction infer_det, infer_loss, infer_bit_cast, infer_optimizer, infer_gradient;

/* attention.c */
InferFunction infer_attention, infer_flex_attention, infer_linear_attention, infer_causal_conv;

/* einsum.c */
InferFunction infer_einsum;

/* fused.c */
InferFunction infer_fused_matmul, infer_packed_matmul, infer_bias_split_gelu, infer_distances;
InferFunction infer_skip_normalization, infer_embed_normalization, infer_gather_blocks;
InferFunction infer_relative_position_bias, infer_remove_padding, infer_restore_padding;

/* fused_attention.c */
InferFunction infer_self_attention, infer_quantized_attention, infer_packed_attention;
InferFunction infer_multi_head_attention, infer_group_query_attention;

/* integer.c */
InferFunction infer_conv_integer, infer_qlinear_conv, infer_nhwc_conv, infer_qlinear_pool;
InferFunction infer_qlinear_global_pool, infer_matmul_integer, infer_matmul_to_float;
InferFunction infer_qlinear_matmul, infer_qgemm, infer_qlinear_binary, infer_qlinear_where;
InferFunction infer_qlinear_concat, infer_qlinear_reduce;

/* ml.c */
InferFunction infer_feature_extractor, infer_as_float, infer_cast_map, infer_label_encoder;
InferFunction infer_dict_vectorizer, infer_feature_vectorizer, infer_one_hot_encoder;
InferFunction infer_classifier, infer_regressor, infer_zip_map;

/* normalize.c */
InferFunction infer_softmax, infer_batch_normalization, infer_layer_normalization, infer_dropout;

/* plugins.c */
InferFunction infer_efficient_nms, infer_batched_nms, infer_mmdeploy_nms, infer_rotated_nms;

/* random.c */
InferFunction infer_random, infer_made_like, infer_multinomial;

/* recurrent.c */
InferFunction infer_recurrent;

/* select.c */
InferFunction infer_compress, infer_unique, infer_one_hot;

/* sequence.c */
InferFunction infer_sequence_empty, infer_sequence_construct, infer_sequence_insert;
InferFunction infer_sequence_erase, infer_sequence_at, infer_sequence_length, infer_sequence_map;
InferFunction infer_split_to_sequence, infer_concat_from_sequence;
InferFunction infer_optional, infer_optional_get, infer_optional_has;

/* signal.c */
InferFunction infer_dft, infer_stft, infer_window, infer_mel_weights;

/* strings.c */
InferFunction infer_string_normalizer, infer_string_split, infer_tf_idf;

/* vision.c */
InferFunction infer_depth_to_space, infer_space_to_depth, infer_roi_align, infer_max_roi_pool;
InferFunction infer_crop_and_resize, infer_max_unpool, infer_grid_sample, infer_affine_grid;
InferFunction infer_col2im, infer_center_crop_pad, infer_image_decoder;

/* attributes.c */

/* An integer attribute as a size; fresh when it is absent or negative. */
const Expr *infer_attribute_size(Inference *in, const char *name);
/* The element type that an integer attribute names; undefined when it names none. */
ElementType infer_attribute_element(Inference *in, const char *name, ElementType fallback);
/* How many items a list attribute has; 0 when it is absent. */
size_t infer_attribute_length(Inference *in, const char *name);

#endif

/* The suppression plugins that detector exporters append. Most pad to a fixed number of boxes. */
#include "infer/ops/rules.h"

enum { BOX = 4, ROTATED_BOX = 5 };

static void output_detections(Inference *in, const Shape *count, const char *limit,
                              ElementType class_element)
{
    const Expr *batch = infer_dim(in, 0, 0), *kept = infer_attribute_size(in, limit);
    Shape boxes = SHAPE(batch, kept, infer_number(in, BOX)), each = SHAPE(batch, kept);
    infer_output(in, 0, ELEMENT_INT32, count);
    infer_output(in, 1, infer_element(in, 0), &boxes);
    infer_output(in, 2, infer_element(in, 0), &each);
    infer_output(in, 3, class_element, &each);
}

void infer_efficient_nms(Inference *in)
{
    Shape count = SHAPE(infer_dim(in, 0, 0), infer_number(in, 1));
    output_detections(in, &count, "max_output_boxes", ELEMENT_INT32);
}

void infer_batched_nms(Inference *in)
{
    Shape count = SHAPE(infer_dim(in, 0, 0));
    if (same_string(in->node->op_type, "BatchedNMSDynamic_TRT"))
        shape_append(&count, infer_number(in, 1));
    output_detections(in, &count, "keepTopK", infer_element(in, 0));
}

/* Each detection is a box followed by its score. */
void infer_mmdeploy_nms(Inference *in)
{
    int64_t box = same_string(in->node->op_type, "TRTBatchedRotatedNMS") ? ROTATED_BOX : BOX;
    const Expr *batch = infer_dim(in, 0, 0), *kept = infer_attribute_size(in, "keep_topk");
    Shape detections = SHAPE(batch, kept, infer_number(in, box + 1)), each = SHAPE(batch, kept);
    infer_output(in, 0, infer_element(in, 0), &detections);
    infer_output(in, 1, ELEMENT_INT32, &each);
    infer_output(in, 2, ELEMENT_INT32, &each);
}

/* Rows of image, class and box, as NonMaxSuppression gives them. */
void infer_rotated_nms(Inference *in)
{
    Shape scores = infer_shape(in, 1);
    const Expr *kept = infer_data_size(in, 0, infer_product(in, &scores, 0, scores.rank));
    Shape shape = SHAPE(kept, infer_number(in, 3));
    infer_output(in, 0, ELEMENT_INT64, &shape);
}

/* The domain ai.onnx.ml. A vector there is one sample, and a matrix has one in each row. */
#include "infer/ops/rules.h"

static const Expr *sample_count(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    if (!shape.has_rank || shape.rank > 2)
        return infer_unknown(in);
    return shape.rank == 2 ? shape.dims[0] : infer_number(in, 1);
}

/* Of whichever of two lists is there. */
static const Expr *list_length(Inference *in, const char *strings, const char *integers)
{
    size_t length = MAX(infer_attribute_length(in, strings), infer_attribute_length(in, integers));
    return length > 0 ? infer_number(in, (int64_t)length) : infer_unknown(in);
}

static ElementType label_element(Inference *in)
{
    return infer_attribute_length(in, "classlabels_strings") > 0 ? ELEMENT_STRING : ELEMENT_INT64;
}

void infer_feature_extractor(Inference *in)
{
    Shape shape = infer_shape(in, 0), indices = infer_shape(in, 1);
    if (shape.rank == 1)
        shape_insert(&shape, 0, infer_number(in, 1));
    shape_set(&shape, shape.rank - 1, infer_product(in, &indices, 0, indices.rank));
    infer_output(in, 0, infer_element(in, 0), &shape);
}

void infer_as_float(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    infer_output(in, 0, ELEMENT_FLOAT, &shape);
}

void infer_cast_map(Inference *in)
{
    const char *target = node_string(in->node, "cast_to", "TO_FLOAT");
    ElementType element = same_string(target, "TO_STRING")  ? ELEMENT_STRING
                          : same_string(target, "TO_INT64") ? ELEMENT_INT64
                                                            : ELEMENT_FLOAT;
    Shape shape = SHAPE(infer_number(in, 1), infer_data_size(in, 0, NULL));
    infer_output(in, 0, element, &shape);
}

static ElementType encoded_element(Inference *in)
{
    const Tensor *values = node_tensor(in->node, "values_tensor");
    if (values)
        return values->type;
    if (node_attribute(in->node, "values_floats"))
        return ELEMENT_FLOAT;
    if (node_attribute(in->node, "values_int64s"))
        return ELEMENT_INT64;
    if (node_attribute(in->node, "values_strings"))
        return ELEMENT_STRING;
    /* CategoryMapper and the first LabelEncoder turn each of two types into the other. */
    ElementType given = infer_element(in, 0);
    if (given == ELEMENT_INT64)
        return ELEMENT_STRING;
    return given == ELEMENT_STRING ? ELEMENT_INT64 : ELEMENT_UNDEFINED;
}

void infer_label_encoder(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    infer_output(in, 0, encoded_element(in), &shape);
}

void infer_dict_vectorizer(Inference *in)
{
    const Fact *value = infer_input(in, 0)->item;
    Shape shape =
        SHAPE(infer_number(in, 1), list_length(in, "string_vocabulary", "int64_vocabulary"));
    infer_output(in, 0, value ? value->element : ELEMENT_UNDEFINED, &shape);
}

void infer_feature_vectorizer(Inference *in)
{
    Ints widths = node_ints(in->node, "inputdimensions");
    const Expr *total = infer_number(in, 0);
    for (size_t i = 0; i < widths.count; i++)
        total = expr_plus(total, widths.items[i]);
    Shape shape = SHAPE(sample_count(in), infer_as_size(in, total));
    infer_output(in, 0, ELEMENT_FLOAT, &shape);
}

void infer_one_hot_encoder(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    shape_append(&shape, list_length(in, "cats_strings", "cats_int64s"));
    infer_output(in, 0, ELEMENT_FLOAT, &shape);
}

static const Expr *score_count(Inference *in)
{
    if (same_string(in->node->op_type, "TreeEnsembleClassifier"))
        return list_length(in, "classlabels_strings", "classlabels_int64s");
    const Expr *classes = list_length(in, "classlabels_strings", "classlabels_ints");
    /* Without probabilities, a support vector machine scores each pair of classes. */
    bool scores_pairs = infer_attribute_length(in, "vectors_per_class") > 0 &&
                        infer_attribute_length(in, "prob_a") == 0;
    if (scores_pairs && expr_least(classes) > 2)
        return expr_over(expr_multiply(classes, expr_plus(classes, -1)), 2);
    return scores_pairs && expr_is(classes, 2) != ANSWER_YES ? infer_unknown(in) : classes;
}

void infer_classifier(Inference *in)
{
    const Expr *samples = sample_count(in);
    Shape labels = SHAPE(samples), scores = SHAPE(samples, score_count(in));
    infer_output(in, 0, label_element(in), &labels);
    infer_output(in, 1, ELEMENT_FLOAT, &scores);
}

void infer_regressor(Inference *in)
{
    const char *name = in->node->op_type;
    const Expr *targets = infer_attribute_size(in, "n_targets");
    if (same_string(name, "LinearRegressor") || same_string(name, "SVMRegressor"))
        targets = infer_as_size(in, infer_number(in, node_int(in->node, "targets", 1)));
    Shape shape = SHAPE(sample_count(in), targets);
    bool keeps_type = same_string(name, "TreeEnsemble");
    infer_output(in, 0, keeps_type ? infer_element(in, 0) : ELEMENT_FLOAT, &shape);
}

void infer_zip_map(Inference *in)
{
    const Fact *score = infer_tensor_fact(in, ELEMENT_FLOAT, NULL);
    Fact map = {.kind = TYPE_MAP, .element = label_element(in), .item = score};
    Fact maps = {.kind = TYPE_SEQUENCE, .item = infer_fact(in, map), .length = sample_count(in)};
    infer_output_fact(in, 0, infer_fact(in, maps));
}

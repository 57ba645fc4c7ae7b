/* Operators on text. */
#include "infer/ops/rules.h"

/* When every word is dropped, an empty string takes their place. */
void infer_string_normalizer(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    const Expr *words = infer_dim(in, 0, -1);
    if (infer_attribute_length(in, "stopwords") > 0)
        shape_set(&shape, shape.rank - 1, infer_data_size(in, 1, expr_no_less(words, 1)));
    infer_output(in, 0, ELEMENT_STRING, &shape);
}

void infer_string_split(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    infer_output(in, 1, ELEMENT_INT64, &shape);
    shape_append(&shape, infer_data_size(in, 0, NULL));
    infer_output(in, 0, ELEMENT_STRING, &shape);
}

void infer_tf_idf(Inference *in)
{
    Ints places = node_ints(in->node, "ngram_indexes");
    int64_t last = -1;
    for (size_t i = 0; i < places.count; i++)
        last = MAX(last, places.items[i]);
    const Expr *width = infer_as_size(in, expr_plus(infer_number(in, last), 1));
    Shape shape = infer_shape(in, 0);
    shape_set(&shape, shape.rank - 1, width);
    infer_output(in, 0, ELEMENT_FLOAT, &shape);
}

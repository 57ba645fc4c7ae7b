/* Einsum. Equal labels broadcast against each other, as do the axes behind an ellipsis. */
#include "infer/ops/equation.h"
#include "infer/ops/rules.h"

typedef struct {
    const Expr *sizes[LABELS];
    size_t uses[LABELS];
    Shape ellipsis;
} Bindings;

static void bind_label(Bindings *bindings, Inference *in, size_t label, const Expr *size)
{
    if (bindings->uses[label]++ > 0) {
        Shape known = SHAPE(bindings->sizes[label]), given = SHAPE(size);
        Shape joined = infer_broadcast(in, &known, &given);
        size = joined.has_rank ? joined.dims[0] : infer_unknown(in);
    }
    bindings->sizes[label] = size;
}

static bool bind_term(Bindings *bindings, Inference *in, size_t input, const EinsumTerm *term)
{
    size_t named = term->count - term->has_ellipsis;
    Shape shape = infer_shape(in, input);
    if (shape.has_rank && (term->has_ellipsis ? shape.rank < named : shape.rank != named)) {
        infer_conflict(in, "has %zu label%s for input %zu, of rank %zu", named, plural(named),
                       input, shape.rank);
        return false;
    }
    size_t axis = 0;
    for (size_t i = 0; i < term->count; i++) {
        if (term->labels[i] != ELLIPSIS) {
            const Expr *size = shape.has_rank ? shape.dims[axis++] : infer_unknown(in);
            bind_label(bindings, in, (size_t)term->labels[i], size);
        } else if (shape.has_rank) {
            Shape hidden = shape_of(shape.dims + axis, shape.rank - named);
            bindings->ellipsis = infer_broadcast(in, &bindings->ellipsis, &hidden);
            axis += hidden.rank;
        } else {
            bindings->ellipsis = (Shape){0};
        }
    }
    return true;
}

static Shape stated_shape(const Bindings *bindings, const EinsumTerm *term)
{
    Shape shape = shape_scalar();
    for (size_t i = 0; i < term->count; i++) {
        size_t label = (size_t)term->labels[i];
        if (label == ELLIPSIS ? !bindings->ellipsis.has_rank : !bindings->sizes[label])
            return (Shape){0};
        if (label == ELLIPSIS)
            shape_extend(&shape, &bindings->ellipsis, 0, MAX_RANK);
        else
            shape_append(&shape, bindings->sizes[label]);
    }
    return shape;
}

/* The labels that occur once, in alphabetical order. Runtimes differ on which case comes first. */
static Shape implied_shape(Inference *in, const Bindings *bindings)
{
    Shape shape = bindings->ellipsis;
    bool has_upper = false, has_lower = false;
    for (size_t label = 0; label < LABELS; label++) {
        if (bindings->uses[label] != 1)
            continue;
        shape_append(&shape, bindings->sizes[label]);
        has_upper |= label <= 'Z';
        has_lower |= label >= 'a';
    }
    return has_upper && has_lower && shape.has_rank ? infer_unknown_shape(in, shape.rank) : shape;
}

static Shape einsum_shape(Inference *in, const char *text)
{
    Bindings bindings = {.ellipsis = shape_scalar()};
    for (size_t input = 0; input < in->node->input_count; input++) {
        if (input > 0 && *text++ != ',')
            return (Shape){0};
        EinsumTerm term = read_term(&text);
        if (!bind_term(&bindings, in, input, &term))
            return (Shape){0};
    }
    if (!*text)
        return implied_shape(in, &bindings);
    if (strncmp(text, "->", 2) != 0)
        return (Shape){0};
    text += 2;
    EinsumTerm result = read_term(&text);
    return *text ? (Shape){0} : stated_shape(&bindings, &result);
}

void infer_einsum(Inference *in)
{
    const char *equation = node_string(in->node, "equation", NULL);
    Shape shape = equation ? einsum_shape(in, equation) : (Shape){0};
    infer_output(in, 0, infer_element(in, 0), &shape);
}

/* A walk over some of a tensor's elements, with a stride for each axis of the result. */
#ifndef INFER_EVALUATION_VIEW_H
#define INFER_EVALUATION_VIEW_H

#include "ir/tensor.h"

/* Strides and offsets wrap around, which lets a stride step backward. */
typedef struct {
    size_t rank;
    size_t sizes[MAX_RANK], strides[MAX_RANK];
    size_t position[MAX_RANK];
    size_t offset; /* of the current element */
} View;

/* Every element, in order. */
void view_whole(View *view, const Tensor *tensor);
/* The elements of `tensor` that each place of `result` reads. False if it does not broadcast. */
bool view_broadcast(View *view, const Tensor *tensor, const Tensor *result);
/* Whether the walk has the shape of the tensor. */
bool view_matches(const View *view, const Tensor *tensor);

/* Returns the offset of the current element, and moves on. */
static inline size_t view_next(View *view)
{
    size_t offset = view->offset;
    for (size_t axis = view->rank; axis-- > 0;) {
        view->offset += view->strides[axis];
        if (++view->position[axis] < view->sizes[axis])
            break;
        view->offset -= view->strides[axis] * view->sizes[axis];
        view->position[axis] = 0;
    }
    return offset;
}

/* Fills `result` with the elements walked, which must be whole bytes and as many as it holds. */
void view_copy(Tensor *result, const Tensor *source, View *view);

enum { BLOCK = 512 }; /* how many elements to read or write at a time */

/* The next `count` elements. */
void view_read_reals(double *values, const Tensor *source, View *view, size_t count);
void write_reals(Tensor *result, size_t first, const double *values, size_t count);

#endif

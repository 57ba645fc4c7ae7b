/* Which sizes of the inputs satisfy the demands, found by trying them. */
#ifndef INFER_CONDITIONS_SOLVE_H
#define INFER_CONDITIONS_SOLVE_H

#include "infer/engine/engine.h"

enum { LONGEST_PERIOD = 1024 };

typedef VECTOR(const Demand *) DemandList;

/* What the demands that mention one input size, and no other, allow it to be. */
typedef struct {
    const Expr *size;
    DemandList demands;
    DemandList recurring;    /* the equations among them that hold again and again */
    bool is_solved;          /* otherwise the fields below allow everything */
    int64_t least, greatest; /* INT64_MAX for no limit */
    int64_t period;
    const Demand *bounding; /* the demand that sets `greatest`, or NULL */
} Solution;

typedef struct {
    VECTOR(Solution) solutions; /* one for each input size that a demand mentions */
    DemandList joint;
} Solutions;

Solutions solve_demands(Arena *arena, const Facts *facts);

/* The first demand that fails for that value of the size, or NULL. */
const Demand *solution_objection(const Solution *solution, int64_t value);
/* The same among the recurring ones, for a value so large that only its remainder matters. */
const Demand *solution_objection_to_remainder(const Solution *solution, int64_t remainder);
/* An allowed value near `wish`, if there is any. */
int64_t solution_nearest(const Solution *solution, int64_t wish);

#endif

#include "analysis/values/rounding.h"

#include <math.h>

#include "analysis/values/extremes.h"

double rounding_share(ElementType type)
{
    static const double single = 1e-4, half = 1e-2, brain = 5e-2;
    if (type == ELEMENT_BFLOAT16)
        return brain;
    return type == ELEMENT_FLOAT16 ? half : single;
}

void typical_size_add(TypicalSize *size, double element)
{
    if (fabs(element) < MILDEST_MASK) {
        size->squares += element * element;
        size->count++;
    }
}

double typical_size(TypicalSize size)
{
    return sqrt(size.squares / (double)MAX(size.count, 1));
}

/* Rounding is relative both to an element and to the typical size of the sums that made it. */
bool floats_agree(double want, double got, RoundingLimit limit, double typical)
{
    if (!isfinite(want) || !isfinite(got))
        return want == got || (isnan(want) && isnan(got));
    double size = MAX(typical > 0 ? typical : 1, limit.least_size);
    return fabs(got - want) <= limit.share * (fabs(want) + size);
}

#include <stdlib.h>
static inline double tune(const char *name, double fallback)
{
    const char *v = getenv(name);
    return v ? atof(v) : fallback;
}

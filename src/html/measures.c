#include "html/measures.h"

#include <math.h>

const char *page_decibels(Page *page, double decibels)
{
    return isinf(decibels) && decibels > 0 ? "exact" : page_format(page, "%.1f dB", decibels);
}

const char *page_milliseconds(Page *page, double seconds)
{
    double milliseconds = 1000 * seconds;
    return page_format(page, milliseconds < 100 ? "%.3g ms" : "%.0f ms", milliseconds);
}

static bool passes_on_nothing(const Fidelity *fidelity, double bar)
{
    return fidelity->evidence == 0 && fidelity->value >= bar;
}

Outcome fidelity_outcome(const Fidelity *fidelity, double bar)
{
    if (passes_on_nothing(fidelity, bar))
        return OUTCOME_DOUBTFUL;
    if (bar <= 0)
        return OUTCOME_NEUTRAL;
    return fidelity->value >= bar ? OUTCOME_GOOD : OUTCOME_BAD;
}

const char *fidelity_verdict(Page *page, const Fidelity *fidelity, double bar)
{
    if (passes_on_nothing(fidelity, bar))
        return "The outputs hold no numbers to compare";
    if (bar <= 0)
        return page_format(page, "Fidelity %.3f out of 1", fidelity->value);
    return page_format(page, "Fidelity %.3f %s the bar of %.3g", fidelity->value,
                       fidelity->value >= bar ? "meets" : "is below", bar);
}

const char *fidelity_explanation(Page *page, const Fidelity *fidelity)
{
    const char *caveat = fidelity->detects_nothing
                             ? "The original detects nothing in these samples, which usually means "
                               "wrong preprocessing. "
                             : "";
    return page_format(page, "%sFidelity is %s, on %zu sample%s", caveat,
                       fidelity_kind_meaning(fidelity->kind), fidelity->samples,
                       plural(fidelity->samples));
}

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

Tone verdict_tone(const Verdict *verdict)
{
    static const Tone tones[] = {[OUTCOME_NOT_MEASURED] = TONE_NEUTRAL,
                                 [OUTCOME_PASSED] = TONE_GOOD,
                                 [OUTCOME_FAILED] = TONE_BAD,
                                 [OUTCOME_NO_EVIDENCE] = TONE_DOUBTFUL};
    return tones[verdict->outcome];
}

const char *verdict_headline(Page *page, const Verdict *verdict, const Fidelity *fidelity)
{
    if (verdict->outcome == OUTCOME_NO_EVIDENCE)
        return page_format(page, "No evidence: %s", verdict->reason);
    if (verdict->outcome == OUTCOME_NOT_MEASURED)
        return page_format(page, "Fidelity %.3f out of 1", fidelity->value);
    if (verdict->outcome == OUTCOME_FAILED)
        return page_format(page, "Failed: %s", verdict->reason);
    return page_format(page, "Fidelity %.3f meets the minimum of %.3g", fidelity->value,
                       verdict->minimum);
}

const char *fidelity_explanation(Page *page, const Fidelity *fidelity)
{
    return page_format(page, "Fidelity is %s, on %zu sample%s", fidelity->metric->meaning,
                       fidelity->samples, plural(fidelity->samples));
}

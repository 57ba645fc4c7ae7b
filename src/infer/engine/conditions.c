#include "infer/engine/engine.h"

void note_conditions(Facts *facts)
{
    (void)facts;
}

/* The layers that need no range from calibration: dynamic ones, and those with only integer
 * weights. */
#ifndef QUANT_FORMS_UNRANGED_H
#define QUANT_FORMS_UNRANGED_H

#include "quant/plan/recipe.h"

/* Also removes the initializers that nothing reads any more. */
Status write_unranged_layers(Model *clone, const Recipe *recipe, Error *error);

#endif

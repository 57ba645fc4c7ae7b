#include "quant/forms/form.h"

#include "quant/forms/dynamic.h"
#include "quant/forms/float16.h"
#include "quant/forms/qdq.h"
#include "quant/forms/qoperator.h"

static const Form *const forms[] = {&qdq_form, &qoperator_form, &dynamic_form, &float16_form};

const Form *form_at(size_t index)
{
    return index < COUNT_OF(forms) ? forms[index] : NULL;
}

const Form *form_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (same_string(forms[i]->name, name))
            return forms[i];
    return NULL;
}

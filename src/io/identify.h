#ifndef IO_IDENTIFY_H
#define IO_IDENTIFY_H

#include "base/error.h"

/* Given bytes that failed to load as a model, rewords the error if they are something else. */
Status identify_mistake(Bytes bytes, Error *error);

#endif

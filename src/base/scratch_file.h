/* Files without a name, which vanish however the process ends. */
#ifndef BASE_SCRATCH_FILE_H
#define BASE_SCRATCH_FILE_H

#include "base/mapping.h"

/* Where they are: TMPDIR, or /var/tmp. */
const char *scratch_root(void);

Status scratch_file_open(int *descriptor, Error *error);
Status scratch_file_append(int descriptor, const void *data, size_t size, Error *error);

/* Memory that can be paged out to one, or NULL if there is no room. mapping_close frees it. */
uint8_t *scratch_file_map(Mapping *mapping, size_t size);

#endif

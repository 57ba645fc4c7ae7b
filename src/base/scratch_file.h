/* Memory that the system can page out to a file without a name, in TMPDIR or /var/tmp. */
#ifndef BASE_SCRATCH_FILE_H
#define BASE_SCRATCH_FILE_H

#include "base/mapping.h"

/* Returns its writable bytes, or NULL if there is no room. mapping_close frees the disk space. */
uint8_t *scratch_file_map(Mapping *mapping, size_t size);

#endif

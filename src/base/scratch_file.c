#include "base/scratch_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static int open_unnamed(void)
{
#ifdef O_TMPFILE
    /* Not /tmp, which often lives in memory. */
    const char *folder = getenv("TMPDIR");
    return open(folder && *folder ? folder : "/var/tmp", O_RDWR | O_TMPFILE | O_CLOEXEC, 0600);
#else
    return -1;
#endif
}

uint8_t *scratch_file_map(Mapping *mapping, size_t size)
{
    int descriptor = open_unnamed();
    if (descriptor < 0)
        return NULL;
    /* Reserved now, since a full disk would otherwise be met as a signal. */
    void *data = posix_fallocate(descriptor, 0, (off_t)size) == 0
                     ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                     : MAP_FAILED;
    close(descriptor);
    if (data == MAP_FAILED)
        return NULL;
    *mapping = (Mapping){.bytes = {data, size}};
    return data;
}

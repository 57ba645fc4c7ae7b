/* Who may read a file. */
#ifndef BASE_ACCESS_H
#define BASE_ACCESS_H

#include <sys/stat.h>

typedef struct {
    mode_t mode;
    gid_t group;
} Access;

/* The permissions that a file of this group must lack, to be no more readable than `source`. */
static inline mode_t access_withheld(Access source, gid_t group)
{
    /* Those outside the source's group may be in this one, and its members may be outside. */
    mode_t needed = S_IRGRP | S_IROTH;
    if (group != source.group)
        return (source.mode & needed) == needed ? 0 : S_IRWXG | S_IRWXO;
    return (source.mode & S_IRGRP ? 0 : S_IRWXG) | (source.mode & S_IROTH ? 0 : S_IRWXO);
}

#endif

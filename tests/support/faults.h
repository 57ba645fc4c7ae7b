/* Makes the allocator and the disk fail. Test programs link this in place of base/seam.c. */
#ifndef TESTS_SUPPORT_FAULTS_H
#define TESTS_SUPPORT_FAULTS_H

#include "base/text.h"

/* Does some work, frees all it made, and on success appends a description of the result. */
typedef Status FaultyWork(Text *result, void *user, Error *error);

/*
 * Runs `work` with its first allocation failing, then its second, and so on, both once and for
 * good. Every run must give the result of an undisturbed one, or an error that names memory.
 * Leaks are found by the sanitizer build.
 */
void assert_survives_allocation_faults(FaultyWork *work, void *user);
/* The same for work too slow to fail at each: at about `tries` of them, evenly spread. */
void assert_survives_some_allocation_faults(FaultyWork *work, void *user, size_t tries);
/* The same for writes, which fail as on a full disk. */
void assert_survives_write_faults(FaultyWork *work, void *user);

bool faults_are_armed(void);
void faults_disarm(void);

#endif

/* How the library fails: a status for the program and a sentence for the person. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/macros.h"

typedef enum {
    STATUS_OK,
    STATUS_NO_MEMORY,
    STATUS_IO,          /* the system refused to read or write */
    STATUS_INVALID,     /* the input or the request is wrong */
    STATUS_UNSUPPORTED, /* valid, but beyond what can be done here */
} Status;

/* Both strings may quote a model, so they are escaped where they are shown. */
typedef struct {
    Status status;
    char message[1024];
    char hint[512]; /* what to do about it; may be empty */
} Error;

/* Returns from the caller unless `call` succeeds. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        Status status_ = (call);                                                                   \
        if (status_ != STATUS_OK)                                                                  \
            return status_;                                                                        \
    } while (0)

/* Each records a failure and yields its status. Macros, so that analysers see which. */
#define fail(error, status, ...) (error_set((error), (status), __VA_ARGS__), (status))
#define fail_memory(error) fail((error), STATUS_NO_MEMORY, "out of memory")
#define fail_errno(error, ...) (error_set_errno((error), __VA_ARGS__), STATUS_IO)

void error_set(Error *error, Status status, const char *format, ...) PRINTF_LIKE(3);
/* Appends ": " and the description of errno. */
void error_set_errno(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* These add to a recorded failure and return its status. */
Status error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);
Status error_hint(Error *error, const char *format, ...) PRINTF_LIKE(2);

#endif

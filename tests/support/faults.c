#include "tests/support/faults.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/seam.h"
#include "tests/support/test.h"

typedef struct {
    bool is_armed, is_lasting;
    size_t first_failure;
    atomic_size_t calls;
} Fault;

static Fault allocation_fault, write_fault;

static bool strikes(Fault *fault)
{
    if (!fault->is_armed)
        return false;
    size_t call = fault->calls++;
    return fault->is_lasting ? call >= fault->first_failure : call == fault->first_failure;
}

bool faults_are_armed(void)
{
    return allocation_fault.is_armed || write_fault.is_armed;
}

void faults_disarm(void)
{
    allocation_fault.is_armed = write_fault.is_armed = false;
}

void *seam_realloc(void *block, size_t size)
{
    return strikes(&allocation_fault) ? NULL : realloc(block, size);
}

ssize_t seam_write(int descriptor, const void *data, size_t size)
{
    if (!strikes(&write_fault))
        return write(descriptor, data, size);
    errno = ENOSPC;
    return -1;
}

/* Every request can then fail, and AddressSanitizer sees each block's bounds. */
size_t seam_arena_chunk_size(void)
{
    return 0;
}

/* False once the work makes too few calls to meet the fault. */
static bool run_with_fault(Fault *fault, FaultyWork *work, void *user, const Text *expected,
                           const char *cause)
{
    Text result = {0};
    ck_assert(text_reserve(&result, expected->length));
    Error error = {0};
    fault->calls = 0;
    fault->is_armed = true;
    Status status = work(&result, user, &error);
    faults_disarm();
    if (status == STATUS_OK)
        ck_assert_msg(result.length == expected->length &&
                          memcmp(text_string(&result), text_string(expected), result.length) == 0,
                      "failing call %zu changed the result", fault->first_failure);
    else
        ck_assert_msg(strstr(error.message, cause), "failing call %zu gave '%s'",
                      fault->first_failure, error.message);
    text_free(&result);
    return fault->calls > fault->first_failure;
}

static void fail_calls(Fault *fault, FaultyWork *work, void *user, size_t tries, const char *cause)
{
    Text expected = {0};
    *fault = (Fault){.is_armed = true, .first_failure = SIZE_MAX};
    Status status = work(&expected, user, &test_error);
    faults_disarm();
    assert_ok(status);
    size_t stride = fault->calls / tries + 1;
    for (int lasting = 0; lasting < 2; lasting++) {
        fault->is_lasting = lasting;
        fault->first_failure = lasting ? stride / 2 : 0;
        while (run_with_fault(fault, work, user, &expected, cause))
            fault->first_failure += stride;
        ck_assert_msg(fault->first_failure > 0, "the work never reached the seam");
    }
    text_free(&expected);
}

void assert_survives_allocation_faults(FaultyWork *work, void *user)
{
    assert_survives_some_allocation_faults(work, user, SIZE_MAX);
}

void assert_survives_some_allocation_faults(FaultyWork *work, void *user, size_t tries)
{
    fail_calls(&allocation_fault, work, user, tries, "out of memory");
}

void assert_survives_write_faults(FaultyWork *work, void *user)
{
    fail_calls(&write_fault, work, user, SIZE_MAX, strerror(ENOSPC));
}

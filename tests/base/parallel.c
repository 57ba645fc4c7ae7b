#include "base/parallel.h"

#include "tests/support/test.h"

enum { JOBS = 200, THREADS = 4 };

typedef struct {
    int runs[JOBS];
    size_t first_failing;
    size_t reported;
} Ledger;

static Status count_run(void *user, size_t index, size_t worker, Error *error)
{
    Ledger *ledger = user;
    ledger->runs[index] += worker < THREADS;
    return index >= ledger->first_failing ? fail(error, STATUS_INVALID, "job %zu.", index)
                                          : STATUS_OK;
}

static void note_progress(void *user, const char *stage, size_t done, size_t total)
{
    Ledger *ledger = user;
    ledger->reported += same_string(stage, "testing") && done == ledger->reported && total == JOBS;
}

START_TEST(every_job_runs_once_and_is_reported)
{
    Ledger ledger = {.first_failing = JOBS};
    Workers workers = {THREADS, &(Progress){note_progress, &ledger}, "testing"};
    assert_ok(parallel_for(&workers, JOBS, count_run, &ledger, &test_error));
    for (size_t i = 0; i < JOBS; i++)
        ck_assert_int_eq(ledger.runs[i], 1);
    ck_assert_uint_eq(ledger.reported, JOBS + 1);
}
END_TEST

START_TEST(the_first_failure_is_reported_and_stops_the_rest)
{
    Ledger ledger = {.first_failing = 50};
    assert_fails(
        parallel_for(&(Workers){.threads = THREADS}, JOBS, count_run, &ledger, &test_error),
        "job 50.");
    ck_assert_int_eq(ledger.runs[50 + THREADS], 0);
}
END_TEST

TEST_CASE(parallel)
{
    tcase_add_test(tcase, every_job_runs_once_and_is_reported);
    tcase_add_test(tcase, the_first_failure_is_reported_and_stops_the_rest);
}

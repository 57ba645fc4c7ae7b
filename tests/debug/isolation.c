#include "debug/isolation.h"

#include <signal.h>
#include <unistd.h>

#include "tests/support/test.h"

static Status die_in_a_run(void *user, Isolation *isolation, Error *error)
{
    (void)error;
    isolation_begin_run(isolation, 3);
    if (user)
        isolation_begin_own_work(isolation);
    signal(SIGABRT, SIG_DFL);
    raise(SIGABRT);
    return STATUS_OK;
}

static Status hang_at_load(void *user, Isolation *isolation, Error *error)
{
    (void)user, (void)error;
    isolation_begin_load(isolation);
    pause();
    return STATUS_OK;
}

START_TEST(survives_a_crash)
{
    Symptom symptom;
    assert_ok(isolate(&symptom, &(Sandbox){.seconds = 60}, 5, die_in_a_run, NULL, &test_error));
    ck_assert_int_eq(symptom.kind, FAULT_CRASH);
    ck_assert_uint_eq(symptom.sample, 3);
    assert_contains(symptom.message, "running the model was ended by signal 6");
}
END_TEST

START_TEST(does_not_blame_the_model_for_its_own_crash)
{
    Symptom symptom;
    assert_fails(
        isolate(&symptom, &(Sandbox){.seconds = 60}, 5, die_in_a_run, &symptom, &test_error),
        "the process that runs the model was ended");
}
END_TEST

START_TEST(survives_a_hang)
{
    Symptom symptom;
    assert_ok(isolate(&symptom, &(Sandbox){.seconds = 0.2}, 1, hang_at_load, NULL, &test_error));
    ck_assert(symptom.kind == FAULT_CRASH && symptom.is_hang && symptom.is_at_load);
}
END_TEST

TEST_CASE(isolation)
{
    tcase_add_test(tcase, survives_a_crash);
    tcase_add_test(tcase, does_not_blame_the_model_for_its_own_crash);
    tcase_add_test(tcase, survives_a_hang);
}

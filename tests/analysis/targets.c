#include "target/targets.h"

#include "tests/support/sketch.h"
#include "tests/support/test.h"

START_TEST(each_target_is_found_and_takes_its_own_default)
{
    for (size_t i = 0; target_at(i); i++) {
        const Target *target;
        assert_ok(target_find(&target, target_at(i)->name, &test_error));
        ck_assert_ptr_eq(target, target_at(i));
        ck_assert(target_takes_activation(target, target->activation));
        ck_assert(target->symmetric || !target_rejects(target, REJECTS_ZERO_POINTS));
        ck_assert(!target->integer_bias || !target_rejects(target, REJECTS_INTEGER_BIAS));
    }
}
END_TEST

START_TEST(an_unknown_target_lists_the_known)
{
    const Target *target;
    assert_fails(target_find(&target, "gpu", &test_error), "unknown target 'gpu'");
    assert_contains(test_error.hint, "cpu, vnni, arm, openvino, tensorrt, qnn");
}
END_TEST

START_TEST(a_model_may_record_its_target)
{
    ck_assert_str_eq(target_of_model(sketch("meta %s \"arm\"", TARGET_METADATA_KEY))->name, "arm");
    ck_assert_str_eq(target_of_model(sketch("meta %s \"new\"", TARGET_METADATA_KEY))->name, "cpu");
}
END_TEST

TEST_CASE(targets)
{
    tcase_add_test(tcase, each_target_is_found_and_takes_its_own_default);
    tcase_add_test(tcase, an_unknown_target_lists_the_known);
    tcase_add_test(tcase, a_model_may_record_its_target);
}

#include <inttypes.h>

#include "base/random.h"
#include "infer/symbols.h"
#include "tests/support/test.h"

enum { SYMBOLS = 3, POINTS = 12, STEPS = 24, SEEDS = 400, LARGEST_VALUE = 1 << 20 };

/* An expression, beside what plain integer arithmetic gives at each of some points. */
typedef struct {
    const Expr *expr;
    int64_t values[POINTS];
} Sample;

typedef enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    DIVIDE_UP,
    MODULO,
    LESSER,
    GREATER,
    OPERATIONS
} Operation;

static const Expr *(*const symbolic[OPERATIONS])(const Expr *, const Expr *) = {
    expr_add,       expr_subtract, expr_multiply, expr_divide,
    expr_divide_up, expr_modulo,   expr_min,      expr_max};

static bool compute(int64_t *result, Operation operation, int64_t a, int64_t b)
{
    if (b == 0 && operation >= DIVIDE && operation <= MODULO)
        return false;
    double quotient = b == 0 ? 0 : (double)a / (double)b;
    const int64_t results[OPERATIONS] = {a + b,
                                         a - b,
                                         a * b,
                                         (int64_t)floor(quotient),
                                         (int64_t)ceil(quotient),
                                         a - b * (int64_t)floor(quotient),
                                         MIN(a, b),
                                         MAX(a, b)};
    *result = results[operation];
    return imaxabs(*result) < LARGEST_VALUE;
}

static Sample number_sample(ExprPool *pool, int64_t value)
{
    Sample sample = {.expr = expr_int(pool, value)};
    for (size_t point = 0; point < POINTS; point++)
        sample.values[point] = value;
    return sample;
}

static bool combine(Sample *result, Operation operation, const Sample *a, const Sample *b)
{
    for (size_t point = 0; point < POINTS; point++) {
        if (!compute(&result->values[point], operation, a->values[point], b->values[point]))
            return false;
    }
    result->expr = symbolic[operation](a->expr, b->expr);
    return true;
}

static const char *words(const Expr *expr)
{
    return expr_string(&test_arena, expr);
}

static bool agrees(Answer answer, bool truth)
{
    return answer == ANSWER_UNKNOWN || (answer == ANSWER_YES) == truth;
}

static void check_sample(const Sample *sample, const Expr *expr, const Sample *symbols)
{
    for (size_t point = 0; point < POINTS; point++) {
        Binding bound[SYMBOLS];
        for (size_t i = 0; i < SYMBOLS; i++)
            bound[i] = (Binding){symbols[i].expr, symbols[i].values[point]};
        int64_t expected = sample->values[point], value = expected;
        bool is_evaluated =
            expr_evaluate(&value, expr, &(Bindings){.list = {bound, SYMBOLS, SYMBOLS}});
        if ((expr_is_determined(expr) && (!is_evaluated || value != expected)) ||
            expected < expr_least(expr) || expected > expr_greatest(expr) ||
            !agrees(expr_is(expr, expected), true))
            ck_abort_msg("%s should be able to be %" PRId64, words(expr), expected);
    }
}

static void check_pair(const Sample *a, const Sample *b)
{
    Answer equal = expr_equal(a->expr, b->expr), at_most = expr_at_most(a->expr, b->expr);
    for (size_t point = 0; point < POINTS; point++) {
        if (!agrees(equal, a->values[point] == b->values[point]) ||
            !agrees(at_most, a->values[point] <= b->values[point]))
            ck_abort_msg("%s and %s are compared wrongly", words(a->expr), words(b->expr));
    }
}

/* Returns how many of the expressions stayed formulas. */
static size_t try_seed(uint64_t seed)
{
    static const char *const names[SYMBOLS] = {"a", "b", "c"};
    Arena arena = {0};
    ExprPool *pool = expr_pool_new(&arena);
    Random random = {seed};
    Sample samples[SYMBOLS + STEPS];
    size_t count = 0, formulas = 0;
    for (; count < SYMBOLS; count++) {
        samples[count].expr = symbol_input(pool, names[count]);
        for (size_t point = 0; point < POINTS; point++)
            samples[count].values[point] = random_between(&random, 1, point < POINTS / 2 ? 4 : 100);
    }
    while (count < COUNT_OF(samples)) {
        const Sample *a = &samples[random_between(&random, 0, (int64_t)count - 1)];
        Sample b = samples[random_between(&random, 0, (int64_t)count - 1)];
        if (random_between(&random, 0, 1))
            b = number_sample(pool, random_between(&random, -3, 8));
        if (!combine(&samples[count], (Operation)random_between(&random, 0, OPERATIONS - 1), a, &b))
            continue;
        for (size_t other = 0; other < count; other++)
            check_pair(&samples[count], &samples[other]);
        formulas += expr_is_determined(samples[count++].expr);
    }
    for (size_t i = 0; i < count; i++)
        check_sample(&samples[i], samples[i].expr, samples);
    arena_free(&arena);
    return formulas;
}

START_TEST(random_expressions_agree_with_integers)
{
    size_t formulas = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        formulas += try_seed(seed);
    ck_assert_uint_gt(formulas, SEEDS * STEPS * 95 / 100);
}
END_TEST

START_TEST(equal_sizes_are_one_pointer)
{
    ExprPool *pool = expr_pool_new(&test_arena);
    const Expr *h = symbol_input(pool, "h"), *w = symbol_input(pool, "w");
    ck_assert_ptr_eq(expr_multiply(expr_plus(h, 1), expr_plus(h, -1)),
                     expr_plus(expr_multiply(h, h), -1));
    ck_assert_ptr_eq(expr_over_up(expr_over_up(h, 4), 8), expr_over_up(h, 32));
    ck_assert_ptr_eq(expr_over(expr_plus(expr_times(h, 4), 3), 2), expr_plus(expr_times(h, 2), 1));
    ck_assert_ptr_eq(expr_divide(expr_multiply(expr_plus(h, 2), expr_add(h, w)), expr_add(w, h)),
                     expr_plus(h, 2));
    ck_assert_ptr_eq(expr_min(h, w), expr_min(w, h));
    ck_assert_ptr_eq(expr_min(expr_over(h, 2), h), expr_over(h, 2));
    ck_assert_ptr_eq(expr_max(expr_min(h, w), h), h);
    ck_assert_int_eq(expr_equal(expr_times(h, 2), expr_plus(expr_times(w, 2), 1)), ANSWER_NO);
    ck_assert_int_eq(expr_equal(h, w), ANSWER_UNKNOWN);
}
END_TEST

START_TEST(formulas_read_plainly)
{
    ExprPool *pool = expr_pool_new(&test_arena);
    const Expr *h = symbol_input(pool, "h"), *odd = symbol_input(pool, "past + 1\n");
    ck_assert_str_eq(words(expr_plus(expr_times(expr_over_up(h, 32), 21), -1)), "21*ceil(h/32)-1");
    ck_assert_str_eq(words(expr_over(expr_plus(h, 1), 4)), "floor((h+1)/4)");
    ck_assert_str_eq(words(expr_min(expr_int(pool, 9), h)), "min(h,9)");
    ck_assert_str_eq(words(expr_times(odd, 2)), "2*'past + 1\\x0a'");
    symbol_input(pool, "unknown7");
    ck_assert_str_eq(words(symbol_fresh(pool, SYMBOL_UNKNOWN, 0, NULL)), "unknown8");
}
END_TEST

START_TEST(what_grows_too_large_becomes_a_symbol)
{
    ExprPool *pool = expr_pool_new(&test_arena);
    const Expr *overflowed = expr_times(expr_int(pool, INT64_MAX), 2);
    ck_assert(expr_is_symbol(overflowed));
    ck_assert(expr_is_symbol(expr_over(expr_int(pool, INT64_MIN), -1)));
    ck_assert(expr_is_symbol(expr_over(expr_int(pool, 1), 0)));
    const Expr *power = symbol_fresh(pool, SYMBOL_DATA, 1, NULL);
    for (int i = 0; i < 100; i++)
        power = expr_multiply(power, expr_plus(power, 1));
    ck_assert(expr_depends_on_data(power));
    ck_assert_int_ge(expr_least(power), 1);
}
END_TEST

START_TEST(an_assumed_equation_simplifies_others)
{
    ExprPool *pool = expr_pool_new(&test_arena);
    const Expr *h = symbol_input(pool, "h"), *coarse = expr_over_up(h, 32),
               *fine = expr_over_up(h, 16);
    const Expr *area = expr_add(expr_multiply(fine, fine), expr_multiply(coarse, coarse));
    expr_assume_zero(expr_subtract(fine, expr_times(coarse, 2)));
    ck_assert_ptr_eq(expr_resolve(area), expr_times(expr_multiply(coarse, coarse), 5));
    expr_assume_zero(expr_plus(h, -64));
    ck_assert_ptr_eq(expr_resolve(h), h);
}
END_TEST

TEST_CASE(algebra)
{
    tcase_add_test(tcase, random_expressions_agree_with_integers);
    tcase_add_test(tcase, equal_sizes_are_one_pointer);
    tcase_add_test(tcase, formulas_read_plainly);
    tcase_add_test(tcase, what_grows_too_large_becomes_a_symbol);
    tcase_add_test(tcase, an_assumed_equation_simplifies_others);
}

#include <math.h>

#include "base/memory_room.h"
#include "data/samples.h"
#include "tests/data/files.h"

static const struct {
    const char *groups, *limit_file, *limit, *stat_file, *stat;
    double room;
} machines[] = {
    {"0::/\n", "memory.max", "max\n", "memory.stat", "anon 100\n", 8192},
    {"0::/\n", "memory.max", "5000\n", "memory.stat", "anon_thp 7\nanon 100\nfile 4000\n", 4900},
    {"0::/job/step\n", "job/memory.max", "3000\n", "job/memory.stat", "anon 1000\n", 2000},
    {"0::/job\n", "other/memory.max", "3000\n", "other/memory.stat", "anon 1000\n", 8192},
    {"5:cpu:/a\n4:memory:/box\n0::/\n", "memory/box/memory.limit_in_bytes", "700\n",
     "memory/box/memory.stat", "rss 1\ntotal_rss 200\n", 500},
};

START_TEST(the_room_is_the_least_that_any_limit_leaves)
{
    const char *root = put_text("proc/meminfo", "MemTotal: 64 kB\nMemAvailable:    8 kB\n");
    root = arena_strndup(&test_arena, root, strlen(root) - strlen("/proc/meminfo"));
    put_text("proc/self/cgroup", machines[_i].groups);
    put_text(arena_printf(&test_arena, "sys/fs/cgroup/%s", machines[_i].limit_file),
             machines[_i].limit);
    put_text(arena_printf(&test_arena, "sys/fs/cgroup/%s", machines[_i].stat_file),
             machines[_i].stat);
    ck_assert_double_eq(memory_room(root).resident, machines[_i].room);
}
END_TEST

START_TEST(threads_share_the_room)
{
    ck_assert_uint_eq(memory_room_threads((MemoryRoom){7e9, INFINITY}, 2e9), 3);
    ck_assert_uint_eq(memory_room_threads((MemoryRoom){7e9, 4e8}, 1e8), 2);
    ck_assert_uint_eq(memory_room_threads((MemoryRoom){-1, INFINITY}, 2e9), 1);
}
END_TEST

static Dataset *estimated(const Model *model, DataOptions options)
{
    Dataset *dataset;
    assert_ok(dataset_open(&dataset, model, &options, &test_error));
    assert_ok(dataset_estimate_footprint(dataset, model, &test_error));
    return dataset;
}

static size_t threads_of_two(const Model *model)
{
    Dataset *dataset = estimated(model, data_from(put_grey("a.png", 1), NULL));
    size_t threads = workers_within_memory((Workers){.threads = 2}, dataset).threads;
    dataset_free(dataset);
    return threads;
}

/* The input and the output are alive at once. */
START_TEST(the_footprint_follows_the_samples_sizes)
{
    const Model *model = sketch("input x float32[n,3,h,w]; y = Relu(x); output y");
    DataOptions options = data_from(put_grey("a.png", 1), NULL);
    options.image.size = (ImageSize){1000, 2000};
    Dataset *dataset = estimated(model, options);
    ck_assert_double_eq_tol(dataset_footprint(dataset), 3 * 2 * 24e6, 1e4);
    dataset_free(dataset);
}
END_TEST

START_TEST(runs_that_fill_the_memory_take_turns)
{
    const Model *huge =
        sketch("input x uint8[1,3,4,4]; const times int64[4] 1 1 10000000 10000000\n"
               "y = Tile(x, times); output y");
    ck_assert_uint_eq(threads_of_two(huge), 1);
    ck_assert_uint_eq(threads_of_two(pixel_model()), 2);
}
END_TEST

TEST_CASE(threads)
{
    tcase_add_loop_test(tcase, the_room_is_the_least_that_any_limit_leaves, 0, COUNT_OF(machines));
    tcase_add_test(tcase, threads_share_the_room);
    tcase_add_test(tcase, the_footprint_follows_the_samples_sizes);
    tcase_add_test(tcase, runs_that_fill_the_memory_take_turns);
}

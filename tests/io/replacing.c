/* What writing a model does to the files that are there already. */
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/file_kind.h"
#include "io/io.h"
#include "tests/io/handmade.h"
#include "tests/support/test.h"

enum { SIZE = 20000, DATA_LOCATION_FIELD = 14 };

static void put(const char *name, Bytes bytes)
{
    assert_ok(output_write_file(test_path(name), bytes.data, bytes.size, &test_error));
}

static Model *opened(const char *name)
{
    Model *model;
    assert_ok(model_read(&model, test_path(name), &test_error));
    return test_keep(model);
}

/* Its graph and its weights both tell the edition: a size of SIZE + edition, and that value. */
static Model *edition(uint8_t number)
{
    uint8_t weights[SIZE + UINT8_MAX];
    memset(weights, number, sizeof weights);
    const char *location = arena_printf(&test_arena, "%d.bin", number);
    const char *name = arena_printf(&test_arena, "%d.onnx", number);
    put(location, (Bytes){weights, sizeof weights});
    Bytes entry = JOIN(string_field(1, "location"), string_field(2, location));
    Bytes place = JOIN(bytes_field(TENSOR_EXTERNAL, entry), number_field(DATA_LOCATION_FIELD, 1));
    put(name, model_around(initializer(ELEMENT_UINT8, SIZE + number, place)));
    return opened(name);
}

static void save(const Model *model, const char *name)
{
    assert_ok(model_write(model, test_path(name), &test_error));
}

static const Tensor *whole_weight(const char *name)
{
    const Model *model = opened(name);
    assert_ok(model_require_data(model, &test_error));
    const Tensor *weight = model->graph->first_initializer->initializer;
    ck_assert_int_eq(tensor_int(weight, 0), weight->count - SIZE);
    return weight;
}

static void assert_edition(const char *name, int number, const char *side_file)
{
    const Tensor *weight = whole_weight(name);
    ck_assert_int_eq(tensor_int(weight, 0), number);
    ck_assert_str_eq(weight->side_file, side_file);
}

static bool exists(const char *name)
{
    struct stat file;
    return lstat(test_path(name), &file) == 0;
}

static mode_t mode_of(const char *name)
{
    struct stat file;
    ck_assert_int_eq(stat(test_path(name), &file), 0);
    return file.st_mode & 0777;
}

START_TEST(a_second_run_keeps_the_usual_name)
{
    save(edition(1), "out.onnx");
    save(edition(2), "out.onnx");
    assert_edition("out.onnx", 2, "out.onnx.data");
    ck_assert(!exists("out.onnx.1.data"));
}
END_TEST

START_TEST(a_renamed_or_copied_model_keeps_its_weights)
{
    save(edition(1), "out.onnx");
    if (_i == 0)
        ck_assert_int_eq(rename(test_path("out.onnx"), test_path("kept")), 0);
    else
        put("kept", test_read(test_path("out.onnx")));
    for (uint8_t number = 2; number < 4; number++) {
        save(edition(number), "out.onnx");
        assert_edition("out.onnx", number, "out.onnx.1.data");
        assert_edition("kept", 1, "out.onnx.data");
    }
}
END_TEST

START_TEST(only_the_old_models_own_side_file_is_removed)
{
    const Model *plain = decoded(model_around(LITERAL("")));
    put("out.onnx.data", LITERAL("a stranger's"));
    save(edition(1), "out.onnx");
    save(plain, "out.onnx");
    ck_assert(!exists("out.onnx.1.data"));
    ck_assert_str_eq((const char *)test_read(test_path("out.onnx.data")).data, "a stranger's");
    save(plain, "1.onnx");
    ck_assert(exists("1.bin"));
}
END_TEST

START_TEST(an_output_that_is_a_link_opens_by_both_names)
{
    ck_assert_int_eq(mkdir(test_path("deploy"), 0700), 0);
    ck_assert_int_eq(symlink("../v1.onnx", test_path("deploy/model.onnx")), 0);
    save(edition(1), "v1.onnx");
    for (uint8_t number = 2; number < 4; number++) {
        save(edition(number), "deploy/model.onnx");
        assert_edition("v1.onnx", number, "v1.onnx.data");
        assert_edition("deploy/model.onnx", number, "v1.onnx.data");
        ck_assert(!exists("deploy/v1.onnx.1.data"));
    }
}
END_TEST

/* Kills the writer at its nth entry to the kernel or return from it. False if it ended first. */
static bool write_until_killed(const Model *model, const char *path, int stops)
{
    pid_t child = fork();
    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        kill(getpid(), SIGSTOP);
        _exit(model_write(model, path, &test_error) != STATUS_OK);
    }
    int state;
    while (waitpid(child, &state, WUNTRACED) == child && WIFSTOPPED(state)) {
        if (stops-- == 0 || ptrace(PTRACE_SYSCALL, child, NULL, NULL) != 0)
            kill(child, SIGKILL);
    }
    return WIFSIGNALED(state) && stops < 0;
}

START_TEST(a_kill_at_any_moment_leaves_a_whole_pair)
{
    const Model *first = edition(1), *second = edition(2);
    bool was_killed = true;
    for (int stops = 0; was_killed; stops += 2) {
        const char *folder = arena_printf(&test_arena, "kill%d", stops);
        const char *name = arena_printf(&test_arena, "%s/out.onnx", folder);
        ck_assert_int_eq(mkdir(test_path(folder), 0700), 0);
        save(first, name);
        was_killed = write_until_killed(second, test_path(name), stops);
        whole_weight(name);
    }
}
END_TEST

START_TEST(writers_that_race_leave_a_whole_pair)
{
    const Model *models[] = {edition(1), edition(2), edition(3)};
    const char *path = test_path("out.onnx");
    save(models[0], "out.onnx");
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        if (fork() != 0)
            continue;
        for (int round = 0; round < 5; round++)
            if (model_write(models[i], path, &test_error) != STATUS_OK)
                _exit(1);
        _exit(0);
    }
    for (int state; wait(&state) > 0; whole_weight("out.onnx"))
        ck_assert_int_eq(state, 0);
    ck_assert_str_eq(whole_weight("out.onnx")->side_file, "out.onnx.data");
}
END_TEST

START_TEST(new_files_are_no_more_readable_than_any_source)
{
    static const char *const sources[] = {"1.onnx", "1.bin"};
    umask(022);
    save(edition(1), "old.onnx");
    ck_assert_uint_eq(mode_of("old.onnx.data"), 0644);
    ck_assert_int_eq(chmod(test_path(sources[_i]), 0440), 0);
    save(opened("1.onnx"), "new.onnx");
    save(opened("1.onnx"), "old.onnx");
    static const char *const names[] = {"new.onnx", "new.onnx.data", "old.onnx", "old.onnx.data"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_uint_eq(mode_of(names[i]), 0640);
}
END_TEST

START_TEST(a_source_that_shrank_writes_nothing)
{
    const Model *mapped = edition(1);
    Model *copied;
    assert_ok(model_read_copy(&copied, test_path("1.onnx"), &test_error));
    ck_assert_int_eq(truncate(test_path("1.bin"), 0), 0);
    assert_fails(model_write(mapped, test_path("out.onnx"), &test_error), "1.bin: changed while");
    ck_assert(!exists("out.onnx") && !exists("out.onnx.data"));
    save(test_keep(copied), "out.onnx");
    assert_edition("out.onnx", 1, "out.onnx.data");
}
END_TEST

static const struct {
    const char *name, *contents;
    FileKind kind;
    const char *refusal;
} occupants[] = {
    {"a.html", "\x08\x08\x12", FILE_PAGE, "holds a model"},
    {"a.onnx", "\xff\xd8\xff", FILE_MODEL, "holds an image"},
    {"a.png", "\x89PNG", FILE_JSON, "holds an image"},
    {"data.yaml", "val: images", FILE_MODEL, "holds something else"},
    {"instances.json", "{\"images\": []}", FILE_JSON, "another program"},
    {"a.npz", "PK\3\4data.pkl", FILE_ARRAYS, "a checkpoint"},
    {"a.json", "{\n  \"version\": 1,\n  \"model\": \"", FILE_JSON, NULL},
    {"page", "<!DOCTYPE html>", FILE_PAGE, NULL},
    {"model", "\x08\x08\x12", FILE_MODEL, NULL},
    {"a.onnx", "version https://git-lfs", FILE_MODEL, NULL},
    {"tmp.x1", "", FILE_STATISTICS, NULL},
};

START_TEST(only_a_file_of_the_same_kind_is_replaced)
{
    const char *contents = occupants[_i].contents, *path = test_path(occupants[_i].name);
    put(occupants[_i].name, (Bytes){(const uint8_t *)contents, strlen(contents)});
    if (occupants[_i].refusal)
        assert_fails(file_require_replaceable(path, occupants[_i].kind, &test_error),
                     occupants[_i].refusal);
    else
        assert_ok(file_require_replaceable(path, occupants[_i].kind, &test_error));
}
END_TEST

TEST_CASE(replacing)
{
    tcase_set_timeout(tcase, 60);
    tcase_add_test(tcase, a_second_run_keeps_the_usual_name);
    tcase_add_loop_test(tcase, a_renamed_or_copied_model_keeps_its_weights, 0, 2);
    tcase_add_test(tcase, only_the_old_models_own_side_file_is_removed);
    tcase_add_test(tcase, an_output_that_is_a_link_opens_by_both_names);
    tcase_add_test(tcase, a_kill_at_any_moment_leaves_a_whole_pair);
    tcase_add_test(tcase, writers_that_race_leave_a_whole_pair);
    tcase_add_loop_test(tcase, new_files_are_no_more_readable_than_any_source, 0, 2);
    tcase_add_test(tcase, a_source_that_shrank_writes_nothing);
    tcase_add_loop_test(tcase, only_a_file_of_the_same_kind_is_replaced, 0, COUNT_OF(occupants));
}

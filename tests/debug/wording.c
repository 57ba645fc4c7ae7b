#include "debug/wording.h"

#include "tests/support/sketch.h"
#include "tests/support/test.h"

static const struct {
    const char *a, *b;
    bool agree;
} pairs[] = {
    {"index 73 of 'table' is out of [-20,19]", "index 5 of 'w0' is out of [-4,3]", true},
    {"cannot open /home/ann/model.onnx", "cannot open /var/tmp/trial/model.onnx", true},
    {"Loop node. Status Message: Gather node. Status Message: bad index",
     "Gather node. Status Message: bad index", true},
    {"unsupported operator Softmax", "unsupported operator Relu", false},
    {"the output 'y' holds NaN", "the output 'y' holds infinities", false},
    {"no tablet", "no", false},
};

START_TEST(ignores_only_names_numbers_and_paths)
{
    Model *model = sketch("input table float32[20]; y = Relu(table); output y");
    ck_assert_int_eq(messages_agree(pairs[_i].a, pairs[_i].b, model), pairs[_i].agree);
}
END_TEST

static const char *const errors[][2] = {
    {"/src/core/model.cc:181 ort::Model::Model(const Path&, int) Unsupported version",
     "model.cc:181 Unsupported version"},
    {"Message: /a/b.h:4 Status ort::Op<T>::Run(T*) const [with T = float] x (3) was false",
     "Message: b.h:4 x (3) was false"},
    {"/a/b.cc:9 Compute wrong shape (3, 4) given", "b.cc:9 Compute wrong shape (3, 4) given"},
    {"Load model from /proc/self/fd/5 failed:Invalid model", "Invalid model"},
    {"node /model.1/conv is bad", "node /model.1/conv is bad"},
    {"/a/b.cc:9 ort::cut(short", "b.cc:9 ort::cut(short"},
};

START_TEST(drops_the_folder_and_the_signature)
{
    Text text = {0};
    text_append_runtime_words(&text, errors[_i][0]);
    const char *words = text_finish(&text, &test_arena);
    ck_assert_str_eq(words, errors[_i][1]);
}
END_TEST

START_TEST(cuts_paths_to_names)
{
    Text text = {0};
    text_append_without_paths(
        &text, "File \"/home/Ann Lee/Acme (new)/convert.py\", 1 / 2 in=data/cat.jpg");
    const char *words = text_finish(&text, &test_arena);
    ck_assert_str_eq(words, "File \"convert.py\", 1 / 2 in=cat.jpg");
}
END_TEST

TEST_CASE(wording)
{
    tcase_add_loop_test(tcase, ignores_only_names_numbers_and_paths, 0, COUNT_OF(pairs));
    tcase_add_loop_test(tcase, drops_the_folder_and_the_signature, 0, COUNT_OF(errors));
    tcase_add_test(tcase, cuts_paths_to_names);
}

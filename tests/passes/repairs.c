/* The faults of structure that stop runtimes and quantizers. */
#include "io/io.h"
#include "ir/edit.h"
#include "tests/passes/expect.h"
#include "tests/support/faults.h"

static const char *port_type(const PortList *ports, size_t index)
{
    Text text = {0};
    text_append_type(&text, ports->items[index].type);
    return text_finish(&text, &test_arena);
}

static Status prune_plainly(Model *model, const PruneOptions *options)
{
    ChangeLog log = {0};
    Status status = model_prune(model, options ? options : &(PruneOptions){0}, &log, &test_error);
    change_log_free(&log);
    return status;
}

START_TEST(a_healthy_model_is_left_alone)
{
    Model *model =
        sketch("input x float32[n,4,8,8]; const w float32[4,4,1,1] ~1; const none float32[0];"
               "const sizes int64[4] 1 4 16 16; a = Conv(x, w); r = Relu(a);"
               "y = Resize(r, none, none, sizes); output y float32[1,4,16,16]");
    ck_assert_str_eq(prune_checked(model, NULL), "");
}

START_TEST(nodes_are_sorted_by_what_subgraphs_read)
{
    Model *model = sketch("input x float32[2]; input c bool[];"
                          "y = If(c) then_branch={ t = Neg(a); u = Exp(t); output u }"
                          " else_branch={ e = Abs(x); output e }; a = Tanh(x); output y");
    Node *early = node_making(model, "t");
    node_move(early, early->graph, NULL);
    prune_checked(model, NULL);
    ck_assert_str_eq(operators_of(model), "Tanh If{Neg Exp}{Abs}");
}

START_TEST(repeated_and_hidden_names_change)
{
    Model *model = sketch("input x float32[2]; input c bool[]; step: a = Tanh(x); step: b = Exp(a);"
                          "step_1: y = If(c) then_branch={ a = Neg(b); output a }"
                          " else_branch={ y = Abs(b); output y }; output y");
    const char *report = prune_checked(model, NULL);
    assert_contains(report, "Exp 'step' to Exp 'step_2'");
    assert_contains(report, "value 'a' to 'a_1'");
    ck_assert_str_eq(model->graph->outputs.items[0].value->name, "y");
}

START_TEST(dead_parts_go_but_inputs_stay)
{
    Model *model =
        sketch("input x float32[2]; input spare float32[1]; input c bool[];"
               "const w float32[2] ~1; const inner float32[2] ~1; const stray float32[] 3;"
               "d = Mul(x, w); e = Exp(d);"
               "y = If(c) then_branch={ j = Sin(e); t = Add(x, inner); output t }"
               " else_branch={ const k float32[] 2; f = Abs(x); output f }; output y");
    assert_contains(prune_checked(model, NULL), "removed 'stray'");
    ck_assert_str_eq(operators_of(model), "If{Add}{Abs}");
    ck_assert_uint_eq(model->graph->inputs.count, 3);
    ck_assert_ptr_eq(model->graph->first_initializer, model->graph->last_initializer);
    ck_assert_ptr_null(graph_find_value(model->graph, "k"));
}

START_TEST(empty_concat_inputs_go)
{
    assert_examples(
        "input x float32[n,4]; const zero int64[1] 0; const one int64[1] 1; a = Tanh(x)",
        EXAMPLES({"e = Slice(a, zero, zero, one); y = Concat(e, a, e) axis=1", "Tanh"},
                 {"const e float32[0,4]; y = Concat(a, e, x) axis=0", "Tanh Concat"},
                 {"e = Slice(a, zero, zero, zero); y = Concat(e, e) axis=1", NULL}));
}

START_TEST(empty_split_outputs_go)
{
    Model *model = sketch("input x float32[n,4]; const parts int64[3] 1 0 3;"
                          "a, e, b = Split(x, parts) axis=1; y = Concat(b, e, a) axis=1; output y");
    assert_contains(prune_checked(model, NULL), "removed the empty output 'e'");
    ck_assert_uint_eq(node_making(model, "b")->output_count, 2);
    ck_assert_str_eq(constant_input(model, "b", 1), "[1,3]");

    model = sketch("input x float32[n,4]; const parts int64[2] 0 4;"
                   "e, y = Split(x, parts) axis=1; output e; output y");
    ck_assert_str_eq(prune_checked(model, NULL), "");
}

START_TEST(a_reduction_that_can_meet_nothing_is_guarded)
{
    const char *preamble = "input x float32[n,4]; input keep bool[n]; k = Compress(x, keep) axis=0";
    assert_examples(
        preamble,
        EXAMPLES({"y = ReduceMax(k) axes=[0] keepdims=0", "Compress Cast Pad ReduceMax Cast"},
                 {"y = ReduceMin(k)", "Compress Cast Pad ReduceMin Cast"},
                 {"y = ReduceMax(k) axes=[1]", NULL}, {"y = ReduceSum(k)", NULL}));
    Model *model = sketch("%s; y = ReduceMin(k) axes=[-2]; output y", preamble);
    prune_checked(model, NULL);
    const char *padded = node_making(model, "y")->inputs[0]->producer->inputs[0]->name;
    ck_assert_str_eq(constant_input(model, padded, 1), "[0,0,1,0]");
    ck_assert_str_eq(constant_input(model, padded, 2), "[inf]");
}

START_TEST(false_declarations_are_corrected)
{
    Model *model = sketch("input x float32[n,4,-1]; a = Tanh(x); b = Exp(a); y = Neg(b);"
                          "declare a float32[1,4,?]; declare b float32[n,4,?];"
                          "output y float32[1,4,width]");
    prune_checked(model, NULL);
    ck_assert_str_eq(port_type(&model->graph->inputs, 0), "float32[n,4,x_dim2]");
    ck_assert_str_eq(port_type(&model->graph->outputs, 0), "float32[n,4,width]");
    ck_assert_ptr_null(value_named(model, "a")->declared);
    ck_assert_ptr_nonnull(value_named(model, "b")->declared);
}

START_TEST(a_contributed_operator_gets_a_type)
{
    Model *model = sketch("opset 17; opset com.microsoft 1; input x float32[4,8];"
                          "g = com.microsoft.Gelu(x); y = Neg(g); output y");
    prune_checked(model, NULL);
    ck_assert_int_eq(value_named(model, "g")->declared->element, ELEMENT_FLOAT);
}

START_TEST(stamps_are_the_lowest_that_suffice)
{
    const struct {
        const char *preamble;
        int64_t ir_version;
    } stamps[] = {
        {"ir 11; opset 17", 8},
        {"ir 11; opset 21", 10},
        {"ir 9; opset 13", 9},
        {"ir 11; opset 23", 11},
        {"ir 13; opset 17; input packed int4[2]", 10},
    };
    for (size_t i = 0; i < COUNT_OF(stamps); i++) {
        Model *model = sketch("%s; input x float32[2]; y = Neg(x); output y", stamps[i].preamble);
        prune_checked(model, NULL);
        ck_assert_int_eq(model->ir_version, stamps[i].ir_version);
    }
}

START_TEST(a_model_from_before_imports_gets_the_first_opset)
{
    Model *model = sketch("ir 2; input x float32[2]; y = Neg(x); output y");
    model->opsets.count = 0;
    assert_ok(prune_plainly(model, NULL));
    ck_assert_int_eq(model->ir_version, 4);
    ck_assert_int_eq(model_opset(model, ""), 1);
}

START_TEST(a_newer_field_holds_the_stamp_up)
{
    /* Empty fields of the model: 26, which came with version 11, and 27, which is not known. */
    const struct {
        const char *bytes;
        int64_t ir_version;
    } fields[] = {{"\xD2\x01", 11}, {"\xDA\x01", 13}};
    Model *model = sketch("ir 13; input x float32[2]; y = Neg(x); output y");
    Text file = {0};
    ValueList detached = {0};
    assert_ok(model_encode(&file, &detached, &test_arena, model, &test_error));
    text_append_bytes(&file, fields[_i].bytes, strlen(fields[_i].bytes) + 1);
    Bytes bytes = {arena_copy(&test_arena, file.data, file.length, 1), file.length};
    text_free(&file);
    assert_ok(model_decode(&model, bytes, &test_error));
    prune_checked(test_keep(model), NULL);
    ck_assert_int_eq(model->ir_version, fields[_i].ir_version);
}

START_TEST(overridable_weights_are_frozen)
{
    for (int stamp = 3; stamp <= 8; stamp += 5) {
        Model *model = sketch("ir %d; opset 13; input x float32[2]; input w float32[2];"
                              "const w float32[2] 1 2; v = Neg(w); y = Mul(x, v); output y",
                              stamp);
        prune_checked(model, NULL);
        ck_assert_str_eq(constant_input(model, "y", 1), "[-1,-2]");
        ck_assert_uint_eq(model->graph->inputs.count, 1);
        ck_assert_int_ge(model->ir_version, 4);
    }
}

START_TEST(imports_merge_unless_a_node_misfits_the_last)
{
    Model *model = sketch("opset 17; input x float32[2]; y = HardSwish(x); output y");
    VECTOR_PUSH(&model->arena, &model->opsets, (Opset){.domain = "", .version = 17});
    prune_checked(model, NULL);
    ck_assert_uint_eq(model->opsets.count, 1);
    VECTOR_PUSH(&model->arena, &model->opsets, (Opset){.domain = "", .version = 13});
    assert_fails(prune_plainly(model, NULL), "both version 17 and version 13");
}

START_TEST(only_an_old_opset_is_raised)
{
    assert_examples("opset 12; input x float32[n,4]",
                    EXAMPLES({"y = Unsqueeze(x) axes=[1]", "Unsqueeze"}));
    const int64_t opsets[][3] = {{12, 0, 13}, {14, 0, 14}, {12, 18, 18}};
    for (size_t i = 0; i < COUNT_OF(opsets); i++) {
        Model *model =
            sketch("opset %d; input x float32[2]; y = Neg(x); output y", (int)opsets[i][0]);
        prune_checked(model, &(PruneOptions){.opset = opsets[i][1]});
        ck_assert_int_eq(model_opset(model, ""), opsets[i][2]);
    }
}

START_TEST(what_nobody_can_repair_is_refused)
{
    assert_fails(prune_plainly(sketch("a = Neg(y); y = Exp(a); output y"), NULL),
                 "cycle of 2 nodes");
    assert_fails(prune_plainly(sketch("y = Neg(lost); output y"), NULL),
                 "'lost', which nothing defines");
    assert_fails(prune_plainly(sketch("input x float32[1]; output y"), NULL), "the output 'y'");
}

START_TEST(a_malformed_node_is_left_alone)
{
    Model *model = sketch("input x float32[2]; a, b = Identity(x); y = Add(a, b); output y");
    prune_checked(model, NULL);
    ck_assert_str_eq(operators_of(model), "Identity Add");
}

START_TEST(a_conflict_is_warned_of)
{
    Model *model = sketch("input a float32[2]; input b float32[3]; y = Add(a, b); output y");
    assert_contains(prune_checked(model, NULL), "warning: the model cannot run: Add 'y_node'");
    model = sketch("opset 13; input a float32[2]; y = Gelu(a); output y");
    assert_contains(prune_checked(model, NULL),
                    "the model is invalid: Gelu 'y_node' needs opset 20");
}

START_TEST(passes_are_chosen_by_name)
{
    const char *source = "input x float32[2]; a = Identity(x); y = Neg(a); d = Exp(x); output y";
    const char *name = "no-ops";
    StringList names = {&name, 1, 1};
    Model *only = sketch("%s", source), *skipped = sketch("%s", source);
    prune_checked(only, &(PruneOptions){.only = names});
    prune_checked(skipped, &(PruneOptions){.skip = names});
    ck_assert_str_eq(operators_of(only), "Neg Exp");
    ck_assert_str_eq(operators_of(skipped), "Identity Neg");

    name = "no-op";
    assert_fails(prune_plainly(only, &(PruneOptions){.skip = names}), "no pass 'no-op'");
    assert_contains(test_error.hint, "no-ops");
    name = "sort-nodes";
    assert_fails(prune_plainly(only, &(PruneOptions){.skip = names}), "cannot be skipped");
}

START_TEST(a_shield_survives_pruning)
{
    Model *model = sketch(
        "input x float32[1,4,8,8]; const w float32[4,4,1,1] ~1; const side float32[] 640;"
        "a = Conv(x, w); s = Sigmoid(a); b = Mul(s, side); y = Concat(b, s) axis=1; output y");
    prune_checked(model, &(PruneOptions){.shield = true});
    assert_contains(operators_of(model), "If{");
    ck_assert_str_eq(prune_checked(model, NULL), "");
}

static Status prune_a_little_of_everything(Text *result, void *user, Error *error)
{
    Model *model;
    TRY(model_clone(&model, user, error));
    ChangeLog log = {0};
    Status status = model_prune(model, &(PruneOptions){0}, &log, error);
    for (size_t i = 0; status == STATUS_OK && i < log.changes.count; i++)
        text_append(result, log.changes.items[i].text);
    change_log_free(&log);
    model_free(model);
    return status;
}

START_TEST(memory_may_run_out)
{
    const char *sources[] = {
        "input x float32[-1,1]; y = Add(m, k); m = MatMul(x, w); const w float32[1,1] 3;"
        "k = Constant() value_float=2.0; output y",
        "input x float32[2]; const c bool[] 1; y = If(c) then_branch={ t = Neg(x); output t }"
        " else_branch={ t = Abs(x); output t }; output y",
        "input x float32[2]; const j float32[] 2; const k float32[] -2; l = Neg(k); a = Mul(x, j);"
        "b = Mul(x, l); y = Add(a, b); output y",
    };
    assert_survives_allocation_faults(prune_a_little_of_everything, sketch("%s", sources[_i]));
}

TEST_CASE(repairs)
{
    tcase_add_test(tcase, a_healthy_model_is_left_alone);
    tcase_add_test(tcase, nodes_are_sorted_by_what_subgraphs_read);
    tcase_add_test(tcase, repeated_and_hidden_names_change);
    tcase_add_test(tcase, dead_parts_go_but_inputs_stay);
    tcase_add_test(tcase, empty_concat_inputs_go);
    tcase_add_test(tcase, empty_split_outputs_go);
    tcase_add_test(tcase, a_reduction_that_can_meet_nothing_is_guarded);
    tcase_add_test(tcase, false_declarations_are_corrected);
    tcase_add_test(tcase, a_contributed_operator_gets_a_type);
    tcase_add_test(tcase, stamps_are_the_lowest_that_suffice);
    tcase_add_test(tcase, a_model_from_before_imports_gets_the_first_opset);
    tcase_add_loop_test(tcase, a_newer_field_holds_the_stamp_up, 0, 2);
    tcase_add_test(tcase, overridable_weights_are_frozen);
    tcase_add_test(tcase, imports_merge_unless_a_node_misfits_the_last);
    tcase_add_test(tcase, only_an_old_opset_is_raised);
    tcase_add_test(tcase, what_nobody_can_repair_is_refused);
    tcase_add_test(tcase, a_malformed_node_is_left_alone);
    tcase_add_test(tcase, a_conflict_is_warned_of);
    tcase_add_test(tcase, passes_are_chosen_by_name);
    tcase_add_test(tcase, a_shield_survives_pruning);
    tcase_add_loop_test(tcase, memory_may_run_out, 0, 3);
}

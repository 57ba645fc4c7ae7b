/* Under the default settings, a detector passes after a slight change and fails after a ruinous. */
#include "compare/labels.h"
#include "tests/compare/measure.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

/* Of 256 anchors in a line, those whose first colour is bright see an object. */
#define ANCHORS                                                                                    \
    "input x float32[1,3,16,16]; const rows int64[3] 1 -1 256; const one float32[] 1\n"            \
    "const wl float32[1,3,1,1] 60 0 0; const bl float32[1] -56; l = Conv(x, wl, bl)\n"             \
    "logit = Reshape(l, rows); score = Sigmoid(logit); const step float32[1,2,256] 20\n"           \
    "const last int64[] 2; place = CumSum(step, last); const far float32[] 6000\n"                 \
    "const zero float32[] 0; centre = Clip(place, zero, far); const size float32[1,2,256] 40\n"    \
    "box = Concat(centre, size) axis=1; const wt float32[4,3,1,1] ~1; t = Conv(x, wt)\n"           \
    "terms = Reshape(t, rows)\n"

#define FIRST_HEAD "y = Concat(box, score) axis=1; output y\n"
#define CHOOSES                                                                                    \
    FIRST_HEAD                                                                                     \
    "b = Transpose(box) perm=[0,2,1]; const most int64[1] 99; const half float32[1] 0.5\n"
#define FIVE                                                                                       \
    "const few int64[1] 5; s = Mul(score, gain)\n"                                                 \
    "five = NonMaxSuppression(b, s, few, half) center_point_box=1\n"
/* Two heads that no dataflow proves: the second sees an object where the second colour is bright.
 */
#define UNPROVEN                                                                                   \
    "const wm float32[1,3,1,1] 0 60 0; m = Conv(x, wm, bl); other = Reshape(m, rows)\n"            \
    "d = Sub(gain, one); sunk = Add(other, d); end = Add(centre, size)\n"                          \
    "ends = Concat(centre, end) axis=1; b1 = Transpose(ends) perm=[0,2,1]; b2 = Add(b1, one)\n"    \
    "s1 = Transpose(logit) perm=[0,2,1]; s2 = Transpose(sunk) perm=[0,2,1]\n"
#define POINTS "const seen float32[1,1,256] 0.9\n"
#define WITH_POINT "y = Concat(box, score, point, visible) axis=1; output y"

/* Eight objects that a TopK picks, as `picked` [1,8,4], `best` and `index` [1,8]. */
#define PICKED                                                                                     \
    "const k int64[1] 8; flat = Flatten(score); best, index = TopK(flat, k) largest=1\n"           \
    "const table float32[256,2] ~20; low = Abs(table); const side float32[] 30\n"                  \
    "high = Add(low, side); corners = Concat(low, high) axis=1; picked = Gather(corners, index)\n" \
    "const three int64[] 3; class = Mod(index, three); output picked; output best; output class\n"

static const struct {
    const Metric *metric;
    const char *model; /* with a gain of 1, the original */
    double slight, ruinous;
} examples[] = {
    {&metric_boxes, ANCHORS "s = Mul(score, gain); y = Concat(box, s) axis=1; output y", 0.97, 0.6},
    {&metric_boxes, ANCHORS "b = Mul(box, gain); y = Concat(b, score) axis=1; output y", 1.00005,
     1.003},
    /* Sound anchors, beside an NMS that no longer keeps them. */
    {&metric_selection,
     ANCHORS CHOOSES
     "s = Mul(score, gain); z = NonMaxSuppression(b, s, most, half, half) center_point_box=1\n"
     "output z",
     0.97, 0.4},
    /* It keeps as many as before, but the wrong ones; also where it gives only their numbers. */
    {&metric_selection, ANCHORS CHOOSES FIVE "z = Identity(five); output z", 0.9, -1},
    {&metric_selection, ANCHORS CHOOSES FIVE "z = Gather(five, last) axis=1; output z", 0.9, -1},
    /* Objects that were not there. */
    {&metric_boxes,
     ANCHORS "g = Mul(logit, gain); d = Sub(one, gain); e = Mul(d, far); f = Add(g, e)\n"
             "s = Sigmoid(f); y = Concat(box, s) axis=1; output y",
     0.99999, 0.998},
    {&metric_keypoints,
     ANCHORS POINTS "point = Mul(centre, gain); visible = Identity(seen)\n" WITH_POINT, 1.0001,
     1.003},
    {&metric_keypoints,
     ANCHORS POINTS
     "point = Identity(centre); g = Sub(gain, one); visible = Add(seen, g)\n" WITH_POINT,
     0.8, 0.3},
    /* Thin boxes that turn. */
    {&metric_boxes,
     ANCHORS
     "const thin float32[1,4,1] 1 1 1 0.1; b = Mul(box, thin); const half float32[1,1,256] -0.5\n"
     "angle = Mul(half, gain); y = Concat(b, score, angle) axis=1; output y",
     0.99, 0.5},
    /* The same in degrees, and slanted boxes as polygons that move by a few pixels. */
    {&metric_boxes,
     ANCHORS "const by float32[1,4,1] 0.002 0.002 0.4 0.07; const at float32[1,4,1] 3 3 0 0\n"
             "m = Mul(box, by); b = Add(m, at); t1, t2, t3, t4 = Split(terms) axis=1; h = Sin(t1)\n"
             "const k float32[] 80; a = Mul(h, k); angle = Add(a, gain)\n"
             "y = Concat(b, angle, score) axis=1; output y",
     1.2, 7},
    {&metric_boxes,
     ANCHORS "const around float32[1,8,1] 0 -9 9 0 3 6 -6 -3; c = Concat(centre, centre, centre, "
             "centre) axis=1\n"
             "p = Add(c, around); q = Add(p, gain); y = Concat(q, score) axis=1; output y",
     1.1, 4},
    {&metric_masks,
     ANCHORS
     "const wp float32[4,3,1,1] ~4; maps = Conv(x, wp)\n"
     "protos = Mul(maps, gain); y = Concat(box, score, terms) axis=1; output y; output protos",
     0.9, -1},
    {&metric_masks,
     ANCHORS PICKED "const shapes float32[256,12,12] ~3; own = Gather(shapes, index)\n"
                    "g = Mul(own, gain); masks = Sigmoid(g); output masks",
     0.9, -1},
    {&metric_attributes,
     ANCHORS PICKED "const looks float32[256,5] ~3; own = Gather(looks, index)\n"
                    "look = Mul(own, gain); output look",
     0.98, 0.5},
    /* A second head on the same anchors, whose boxes move or whose scores sink. */
    {&metric_further_head,
     ANCHORS FIRST_HEAD "b = Mul(box, gain); z = Concat(b, score) axis=1; output z", 1.00005,
     1.003},
    {&metric_further_head,
     ANCHORS FIRST_HEAD "s = Mul(score, gain); z = Concat(box, s) axis=1; output z", 0.97, 0.6},
    {&metric_further_head, ANCHORS UNPROVEN "output b1; output s1; output b2; output s2", 0.9, -3},
    {&metric_further_head,
     ANCHORS UNPROVEN
     "p1 = Sigmoid(s1); p2 = Sigmoid(s2); output b1; output b2; output p1; output p2",
     0.9, -3},
    {&metric_further_head,
     ANCHORS UNPROVEN "y = Concat(b1, s1) axis=2; z = Concat(b2, s2) axis=2; output y; output z",
     0.9, -3},
    /* One that picks its rows, and says more of each. */
    {&metric_further_head,
     ANCHORS FIRST_HEAD PICKED "const looks float32[256,5] ~3; own = Gather(looks, index)\n"
                               "look = Mul(own, gain); output look",
     0.98, 0.5},
    {&metric_hits, ANCHORS "d = Sub(gain, one); s = Add(l, d); output s; output t", 0.9, -4},
    {&metric_hits, ANCHORS "u = Mul(t, gain); output l; output u", 0.99, 0.5},
    {&metric_hits,
     ANCHORS "s = Mul(score, gain); j = Concat(terms, s) axis=1; y = Transpose(j) perm=[0,2,1]\n"
             "output y",
     0.97, 0.5},
    /* Two anchors, each with a box, an objectness and a class. */
    {&metric_hits,
     "input x float32[1,3,16,16]; g = Mul(x, gain); const b float32[12] 0 0 0 0 -56 3 0 0 0 0 -56 "
     "3\n"
     "const w float32[12,3,1,1] 0 1 0 0 0 1 0 1 1 0 1 -1 60 0 0 0 0 0 1 0 0 0 0 1 1 0 1 1 0 -1 0 "
     "60 0 0 0 0\n"
     "y = Conv(g, w, b); output y",
     0.999, 0.93},
};

static Fidelity measure_at(size_t index, double gain)
{
    const char *format = "const gain float32[] %.9g\n%s";
    return measure(sketch(format, 1.0, examples[index].model),
                   sketch(format, gain, examples[index].model));
}

START_TEST(a_slight_change_passes_and_a_ruined_detector_fails)
{
    size_t index = (size_t)_i;
    Fidelity same = measure_at(index, 1), ruined = measure_at(index, examples[index].ruinous);
    ck_assert(same.value == 1 && same.loss == 0 && same.evidence > 0);
    for (size_t i = 0; i < same.scores.count; i++)
        ck_assert_str_eq(same.scores.items[i].metric->kind, "detector");
    ck_assert_int_eq(usual_verdict(measure_at(index, examples[index].slight)).outcome,
                     OUTCOME_PASSED);
    ck_assert_int_eq(usual_verdict(ruined).outcome, OUTCOME_FAILED);
    ck_assert_str_eq(ruined.metric->name, examples[index].metric->name);
    ck_assert_double_gt(ruined.loss, 0);
}
END_TEST

START_TEST(every_metric_of_detectors_has_an_example)
{
    for (size_t row = 0; metric_at(row); row++) {
        bool is_covered = !same_string(metric_at(row)->kind, "detector");
        for (size_t i = 0; i < COUNT_OF(examples); i++)
            is_covered |= examples[i].metric == metric_at(row);
        ck_assert_msg(is_covered, "no example of %s", metric_at(row)->name);
    }
}
END_TEST

/* Every anchor is an object, and those beyond the `end`, with the lower scores, are lost. */
START_TEST(a_crowd_counts_to_its_last_object)
{
    const char *source = ANCHORS "const end float32[] %d; const sure float32[] 0.9\n"
                                 "const fall float32[] -1e-5; column, line = Split(centre) axis=1\n"
                                 "is_kept = LessOrEqual(column, end); less = Mul(column, fall)\n"
                                 "each = Add(less, sure); s = Where(is_kept, each, zero)\n"
                                 "y = Concat(box, s) axis=1; output y";
    Fidelity half = measure(sketch(source, 20 * 256), sketch(source, 20 * 128));
    ck_assert_uint_eq(half.evidence, 8 * 256);
    ck_assert_double_eq_tol(half.value, 0.5, 0.01);
    assert_contains(half.scores.items[0].total.doubt, "crowds");
}
END_TEST

/* Eight rows, which are zeros but for an object that a bright first pixel may give. */
#define SELDOM                                                                                     \
    "input x float32[1,3,1,8]; const k int64[1] 8; const axes int64[1] 2; const least float32[] "  \
    "%g\n"                                                                                         \
    "const first float32[8] 1 0 0 0 0 0 0 0; m = ReduceMean(x) axes=[1,2] keepdims=0\n"            \
    "p = Mul(m, first); is = Greater(p, least); seen = Cast(is) to=float32; g = Mul(p, seen)\n"    \
    "best, index = TopK(g, k); score = Unsqueeze(best, axes); mask = Unsqueeze(seen, axes)\n"      \
    "const box float32[4] 0 0 9 9; boxes = Mul(mask, box); c = Unsqueeze(index, axes)\n"           \
    "class = Cast(c) to=float32; y = Concat(boxes, score, class) axis=2; output y"

START_TEST(a_new_object_is_not_held_against_padding)
{
    Fidelity more = measure(sketch(SELDOM, 0.5), sketch(SELDOM, 0.0));
    ck_assert_str_eq(more.parts.items[0].part, "boxes");
    ck_assert(more.value < USUAL_MINIMUM && more.parts.items[0].error.noise == 0);
    ck_assert_uint_eq(more.notes.count, 1);
    assert_contains(more.notes.items[0], "the samples hold only 2 objects");
}
END_TEST

START_TEST(scores_that_no_range_proves_are_still_classes)
{
    const char *source =
        ANCHORS "e = Exp(logit); sum = Add(e, one); p = Div(e, sum); rest = Sub(one, p)\n"
                "y = Concat(box, score, p, rest) axis=1; output y";
    Fidelity same = measure(sketch("%s", source), sketch("%s", source));
    ck_assert_str_eq(same.layout, "anchor-based detector, 2 classes");
    ck_assert_uint_eq(same.scores.count, 1);
}
END_TEST

/* What a model finds in a picture whose label is class 2, 20 by 10 at (30, 70). */
static const struct {
    Detection found;
    bool is_certain;
    double map;
    const char *said;
} readings[] = {
    {{{30, 70, 20, 10, 0}, 0.9F, 2, 0}, false, 1, ""},
    {{{30, 70, 20, 10, 0}, 0.9F, 3, 0}, false, 1, "counts classes from 1"},
    {{{70, 30, 10, 20, 0}, 0.9F, 2, 0}, false, 1, "y before x"},
    {{{30, 70, 20, 10, 0}, 0.9F, 7, 0}, false, -1, "number the classes"},
    {{{50, 50, 20, 10, 0}, 0.9F, 2, 0}, false, -1, "0% of the original model's boxes"},
    {{{30, 70, 20, 10, 0}, 0.1F, 2, 0}, false, -1, "no object"},
    {{{30, 70, 20, 10, 0}, 0.9F, 3, 0}, true, 0, ""},
};

START_TEST(labels_confirm_a_layout_before_it_gets_an_map)
{
    Detection label = {{30, 70, 20, 10, 0}, 1, 2, 0}, found = readings[_i].found;
    LabelledPicture picture = {{&label, 1, 1}, {{&found, 1, 1}, {&found, 1, 1}}, {100, 100}};
    const SampleResult *result = &(SampleResult){.labelled = {&picture, 1, 1}};
    LabelScores scores =
        labels_score(&test_arena, &test_arena, &(Head){.is_certain = readings[_i].is_certain},
                     (SampleResultList){&result, 1, 1});
    ck_assert_double_eq(scores.objects > 0 ? scores.precision[REFERENCE].map50_95 : -1,
                        readings[_i].map);
    const char *said = scores.obstacle          ? scores.obstacle
                       : scores.notes.count > 0 ? scores.notes.items[0]
                                                : "";
    assert_contains(said, readings[_i].said);
    ck_assert(!said[0] == !readings[_i].said[0]);
}
END_TEST

TEST_CASE(detectors)
{
    tcase_add_loop_test(tcase, labels_confirm_a_layout_before_it_gets_an_map, 0,
                        COUNT_OF(readings));
    tcase_add_loop_test(tcase, a_slight_change_passes_and_a_ruined_detector_fails, 0,
                        COUNT_OF(examples));
    tcase_add_test(tcase, every_metric_of_detectors_has_an_example);
    tcase_add_test(tcase, scores_that_no_range_proves_are_still_classes);
    tcase_add_test(tcase, a_new_object_is_not_held_against_padding);
    tcase_add_test(tcase, a_crowd_counts_to_its_last_object);
}

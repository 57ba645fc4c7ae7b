#include "compare/labels.h"

/* Trained detectors reach about 0.75 and 0.9, and a misread one far less. */
static const double least_placed = 0.4, least_named = 0.7;
static const double least_overlap = 0.5;

Status labels_read(LabelSet *labels, Arena *arena, const Dataset *dataset, const Head *head,
                   Error *error)
{
    LabelUse use = {head->classes, head->task == TASK_ORIENTED, head->task == TASK_POSE};
    return label_set_read(labels, arena, dataset, use, error);
}

/* In the pixels of the model's input. */
static DetectionList true_objects(Arena *arena, const LabelSet *set, const Picture *picture)
{
    LabelList labels = label_set_find(set, picture);
    DetectionList truth = {0};
    for (size_t i = 0; i < labels.count; i++)
        VECTOR_PUSH(arena, &truth,
                    (Detection){label_box(&labels.items[i], picture->place), .score = 1,
                                .class_index = labels.items[i].class_index});
    return truth;
}

void labels_keep(SampleResult *result, Arena *arena, const LabelSet *labels, const SamplePair *pair)
{
    const ModelRun *run = pair->actual->run;
    for (size_t i = 0; i < MIN(pair->expected->image_count, run->picture_count); i++)
        VECTOR_PUSH(arena, &result->labelled,
                    (LabelledPicture){true_objects(arena, labels, &pair->pictures[i]),
                                      {detections_copy(arena, pair->expected->images[i].detections),
                                       detections_copy(arena, pair->found[i])},
                                      pair->pictures[i].input_size});
}

/* How a model's boxes and classes may differ from the labels' way of giving them. */
typedef struct {
    bool is_y_first;
    int32_t first_class;
} Convention;

typedef VECTOR(const LabelledPicture *) PictureList;

static DetectionList truth_in(Arena *arena, const LabelledPicture *picture, const Head *head,
                              Convention convention)
{
    DetectionList truth = detections_copy(arena, picture->truth);
    float aspect =
        head->is_normalized ? (float)picture->size.width / (float)picture->size.height : 1;
    for (size_t i = 0; i < truth.count; i++) {
        Box box = truth.items[i].box;
        if (convention.is_y_first)
            truth.items[i].box = (Box){box.y * aspect, box.x / aspect, box.height * aspect,
                                       box.width / aspect, -box.angle};
        truth.items[i].class_index += convention.first_class;
    }
    return truth;
}

/* Of the reference's objects: those that lie on a labelled one, and that also have its class. */
typedef struct {
    Convention convention;
    double objects, placed, named;
} Support;

static Support support_for(Arena *scratch, PictureList pictures, const Head *head,
                           Convention convention)
{
    Support support = {.convention = convention};
    for (size_t p = 0; p < pictures.count; p++) {
        DetectionList truth = truth_in(scratch, pictures.items[p], head, convention);
        DetectionList found =
            detections_from(pictures.items[p]->found[REFERENCE], score_threshold(&head->scores));
        for (size_t i = 0; i < found.count; i++) {
            bool is_placed = false, is_named = false;
            for (size_t k = 0; k < truth.count; k++) {
                bool overlaps =
                    box_overlap(&found.items[i].box, &truth.items[k].box) >= least_overlap;
                is_placed |= overlaps;
                is_named |= overlaps && found.items[i].class_index == truth.items[k].class_index;
            }
            support.objects += found.items[i].score;
            support.placed += is_placed ? found.items[i].score : 0;
            support.named += is_named ? found.items[i].score : 0;
        }
    }
    return support;
}

static Support best_support(Arena *scratch, PictureList pictures, const Head *head)
{
    static const Convention others[] = {{false, 1}, {false, -1}, {true, 0}, {true, 1}};
    Support best = support_for(scratch, pictures, head, (Convention){0});
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        Support other = support_for(scratch, pictures, head, others[i]);
        if (other.named > best.named || (other.named == best.named && other.placed > best.placed))
            best = other;
    }
    return best;
}

static const char *find_obstacle(Arena *arena, Support support)
{
    if (support.objects == 0)
        return "the original model finds no object by which to confirm how its boxes are read";
    if (support.placed < least_placed * support.objects)
        return arena_printf(
            arena,
            "only %.0f%% of the original model's boxes lie on a labelled object, so "
            "the preprocessing, or how the boxes are read, may be wrong",
            100 * support.placed / support.objects);
    if (support.named < least_named * support.placed)
        return arena_printf(arena,
                            "the original model's boxes lie on labelled objects, but only %.0f%% "
                            "have their class; it seems to number the classes in another way",
                            100 * support.named / support.placed);
    return NULL;
}

LabelScores labels_score(Arena *arena, Arena *scratch, const Head *head, SampleResultList results)
{
    LabelScores scores = {0};
    PictureList pictures = {0};
    Convention convention = {0};
    for (size_t i = 0; i < results.count; i++)
        for (size_t k = 0; k < results.items[i]->labelled.count; k++)
            VECTOR_PUSH(scratch, &pictures, &results.items[i]->labelled.items[k]);
    if (pictures.count > 0 && !head->is_certain) {
        Support support = best_support(scratch, pictures, head);
        convention = support.convention;
        scores.obstacle = find_obstacle(arena, support);
        if (scores.obstacle)
            return scores;
    }
    if (convention.is_y_first)
        VECTOR_PUSH(arena, &scores.notes, "by the labels, the model gives y before x");
    if (convention.first_class != 0)
        VECTOR_PUSH(arena, &scores.notes,
                    convention.first_class > 0 ? "by the labels, the model counts classes from 1"
                                               : "the labels seem to count classes from 1");
    MatchList matches[SIDES] = {0};
    for (size_t p = 0; p < pictures.count; p++) {
        DetectionList truth = truth_in(scratch, pictures.items[p], head, convention);
        scores.objects += truth.count;
        for (size_t side = 0; side < SIDES; side++)
            matches_add(&matches[side], scratch, &truth, &pictures.items[p]->found[side]);
    }
    for (size_t side = 0; side < SIDES; side++)
        scores.precision[side] = matches_precision(&matches[side]);
    return scores;
}

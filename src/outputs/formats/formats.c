#include "outputs/formats/formats.h"

#include "outputs/formats/clues.h"
#include "outputs/formats/extras.h"
#include "outputs/formats/spelling.h"

/* A detector has few outputs, and each try may search the whole graph. */
enum { MOST_TRIED_OUTPUTS = 8 };

static const BoxFormat *const formats[] = {
    &format_selected_rows, &format_anchor_rows,    &format_labelled_rows,
    &format_scored_rows,   &format_scored_columns,
};

const BoxFormat *box_format_at(size_t index)
{
    return index < COUNT_OF(formats) ? formats[index] : NULL;
}

Evidence evidence_beside(const Evidence *evidence, const Head *head)
{
    Arena *arena = &evidence->tracer->arena;
    Evidence rest = *evidence;
    rest.outlets.items = arena_copy(arena, rest.outlets.items, rest.outlets.count, sizeof(Outlet));
    rest.runs.items = arena_copy(arena, rest.runs.items, rest.runs.count, sizeof(ModelRun));
    for (size_t i = 0; !arena->failed && i < rest.outlets.count; i++)
        if (head_reads(head, i))
            rest.outlets.items[i].rank = 0;
    for (size_t run = 0; !arena->failed && run < rest.runs.count; run++) {
        TensorList *outputs = &rest.runs.items[run].outputs;
        outputs->items = arena_copy(arena, outputs->items, outputs->count, sizeof(NamedTensor));
        for (size_t i = 0; outputs->items && i < outputs->count; i++)
            if (head_reads(head, i))
                outputs->items[i].tensor = NULL;
    }
    return arena->failed ? (Evidence){.tracer = evidence->tracer} : rest;
}

/* Its boxes and scores alone. */
static Head find_bare_head(const Evidence *evidence)
{
    for (size_t i = 0; evidence->sees_images && i < COUNT_OF(formats); i++) {
        for (size_t k = 0, tried = 0; k < evidence->outlets.count && tried < MOST_TRIED_OUTPUTS;
             k++) {
            const Outlet *outlet = &evidence->outlets.items[k];
            Head head = {0};
            tried += outlet->rank > 0;
            if (!formats[i]->recognize(&head, evidence, outlet))
                continue;
            head.format = formats[i];
            head.is_certain =
                evidence->says_detector ||
                (formats[i]->knows_boxes && (head.has_anchors || evidence->says_stride));
            if (spelling_find(&head, evidence))
                return head;
        }
    }
    return (Head){0};
}

static const Node *nms_of(const Evidence *evidence, const Head *head)
{
    return trace_nearest(evidence->tracer, evidence->outlets.items[head->box.output].value,
                         "NonMaxSuppression");
}

/* Masks and keypoints can look like boxes, and what one NMS picks belongs to the same objects. */
static bool stands_apart(const Evidence *evidence, const Head *other, const Head *head)
{
    const Node *nms = nms_of(evidence, head);
    return other->format->knows_boxes ||
           (evidence->outlets.items[other->box.output].rank <=
                MAX(evidence->outlets.items[head->box.output].rank, ROWS_RANK) &&
            (!nms || nms != nms_of(evidence, other)));
}

Head head_recognize(const Evidence *evidence)
{
    Head head = find_bare_head(evidence);
    if (!head_detects(&head))
        return head;
    /* Another head with as many rows would pass for more about the objects of this one. */
    Evidence own = *evidence, rest = evidence_beside(evidence, &head);
    for (Head other = find_bare_head(&rest); head_detects(&other); other = find_bare_head(&rest)) {
        if (stands_apart(evidence, &other, &head))
            own = evidence_beside(&own, &other);
        rest = evidence_beside(&rest, &other);
    }
    if (!evidence->tracer->arena.failed)
        extras_find(&head, &own);
    return head;
}

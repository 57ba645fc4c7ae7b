#include "outputs/layout.h"

#include "analysis/values/mixed.h"
#include "ir/query.h"
#include "outputs/formats/formats.h"

const char *slice_name(Arena *arena, size_t begin, size_t end, size_t rank, int axis)
{
    return arena_printf(arena, "%zu:%zu of axis %d", begin, end, (int)rank + axis);
}

static void add_head_parts(Layout *layout, Arena *arena, size_t output)
{
    HeadParts parts = head_parts(&layout->head);
    for (const HeadPart *part = parts.items; part < parts.items + parts.count; part++)
        if (part->field.output == output && !(part->is_number && part->field.form.fields > 1))
            VECTOR_PUSH(arena, &layout->parts,
                        (OutputPart){output, part->field.offset,
                                     part->field.offset + part->field.count, part->name,
                                     .is_attribute = part->is_attribute});
    if (layout->head.masks.kind == MASKS_FOR_EACH_ROW && layout->head.masks.output == output)
        VECTOR_PUSH(arena, &layout->parts, (OutputPart){output, 0, 1, .name = "masks"});
}

/* Where scores lie among boxes at places that are not known, their size tells them apart. */
static void add_whole(Layout *layout, Arena *arena, size_t output, const Range *range)
{
    VECTOR_PUSH(arena, &layout->parts, (OutputPart){output, 0, 1, .name = ""});
    Mixture mixture;
    if (!range_is_mixed(&mixture, range))
        return;
    double bound = MAX(-mixture.narrow->interval.low, mixture.narrow->interval.high);
    VECTOR_PUSH(
        arena, &layout->parts,
        (OutputPart){output, 0, 1, arena_printf(arena, "values up to %g", bound), .bound = bound});
}

static void add_parts(Layout *layout, Arena *arena, const Tracer *tracer, size_t output)
{
    OutputLayout *whole = &layout->outputs.items[output];
    if (whole->is_in_head) {
        add_head_parts(layout, arena, output);
        return;
    }
    const Value *value = tracer->model->graph->outputs.items[output].value;
    Segments segments = trace_segments(tracer, value);
    if (segments.count == 0) {
        add_whole(layout, arena, output, range_of(tracer->ranges, value));
        return;
    }
    whole->axis = segments.axis;
    whole->fields = segments.items[segments.count - 1].end;
    size_t rank = fact_of(tracer->facts, value)->rank;
    for (size_t i = 0, begin = 0; i < segments.count; begin = segments.items[i++].end) {
        size_t end = segments.items[i].end;
        if (end > begin)
            VECTOR_PUSH(arena, &layout->parts,
                        (OutputPart){output, begin, end,
                                     .name = slice_name(arena, begin, end, rank, segments.axis)});
    }
}

Layout layout_of_head(Arena *arena, const Evidence *evidence, const Head *head)
{
    Layout layout = {.head = *head};
    HeadParts parts = head_parts(head);
    for (size_t i = 0; i < evidence->outlets.count; i++) {
        OutputLayout output = {
            arena_strdup(arena, evidence->outlets.items[i].value->name), .fields = 1,
            .is_in_head = head->masks.kind == MASKS_FOR_EACH_ROW && head->masks.output == i};
        for (size_t k = 0; k < parts.count; k++) {
            RowForm form = parts.items[k].field.form;
            if (parts.items[k].field.output == i)
                output = (OutputLayout){output.name, form.axis, form.fields, form.spans, true};
        }
        VECTOR_PUSH(arena, &layout.outputs, output);
    }
    return layout;
}

static Layout layout_with_parts(Arena *arena, const Evidence *evidence, const Head *head)
{
    Layout layout = layout_of_head(arena, evidence, head);
    for (size_t i = 0; !evidence->tracer->arena.failed && i < layout.outputs.count; i++)
        add_parts(&layout, arena, evidence->tracer, i);
    return layout;
}

Status layout_recognize(Layout *layout, Arena *arena, const Evidence *evidence, Error *error)
{
    Evidence rest = *evidence;
    Head head = head_recognize(evidence);
    *layout = layout_with_parts(arena, evidence, &head);
    for (Layout *last = layout, *next; last && head_detects(&head); last = next) {
        rest = evidence_beside(&rest, &head);
        head = head_recognize(&rest);
        last->next = next = head_detects(&head) ? ARENA_NEW(arena, Layout) : NULL;
        if (next)
            *next = layout_with_parts(arena, evidence, &head);
    }
    layout->raw_head = raw_head_find(arena, &rest);
    TRY(arena_status(&evidence->tracer->arena, error));
    return arena_status(arena, error);
}

Status layout_find(Layout *layout, Arena *arena, const Model *model, ModelRunList runs,
                   Error *error)
{
    Tracer tracer;
    Status status = tracer_open(&tracer, model, error);
    if (status == STATUS_OK) {
        Evidence evidence = evidence_gather(&tracer, runs);
        status = layout_recognize(layout, arena, &evidence, error);
    }
    tracer_close(&tracer);
    return status;
}

const size_t *layout_pair_outputs(Arena *arena, const Layout *layout, const Model *candidate)
{
    const PortList *ports = &candidate->graph->outputs;
    size_t *places = ARENA_ARRAY(arena, size_t, layout->outputs.count);
    Table theirs = {0}, ours = {0};
    for (size_t i = 0; i < ports->count; i++)
        table_put(&theirs, arena, ports->items[i].value->name, &ports->items[i]);
    for (size_t i = 0; i < layout->outputs.count; i++)
        table_put(&ours, arena, layout->outputs.items[i].name, layout);
    for (size_t i = 0; places && i < layout->outputs.count; i++) {
        const Port *namesake = table_get(&theirs, layout->outputs.items[i].name);
        bool is_free = i < ports->count && !table_get(&ours, ports->items[i].value->name);
        places[i] = namesake ? (size_t)(namesake - ports->items) : is_free ? i : SIZE_MAX;
    }
    return arena->failed ? NULL : places;
}

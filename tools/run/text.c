#include "base/printable.h"
#include "ir/query.h"
#include "tools/run/report.h"

enum { SHOWN_OPERATORS = 12, SHOWN_NODES = 10, WIDEST_COLUMN = 48, LONGEST_NODE_NAME = 64 };

typedef struct {
    const char *name, *type;
    const TensorSummary *summary;
} Row;

typedef VECTOR(Row) RowList;

static void add_row(RowList *rows, Arena *arena, const char *name, const TensorSummary *summary)
{
    Text type = {0};
    if (summary->sightings > 0 && summary->type != ELEMENT_UNDEFINED) {
        text_append(&type, element_name(summary->type));
        text_append_dims(&type, summary->rank, summary->dims);
        text_append(&type, summary->shape_varies ? " and others" : "");
    } else {
        text_append(&type, "not read");
    }
    VECTOR_PUSH(arena, rows, (Row){printable(arena, name), text_finish(&type, arena), summary});
}

static void append_rows(Text *text, const char *title, const RowList *rows)
{
    size_t name_width = 0, type_width = 0;
    for (size_t i = 0; i < rows->count; i++) {
        name_width = MAX(name_width, MIN(strlen(rows->items[i].name), WIDEST_COLUMN));
        type_width = MAX(type_width, strlen(rows->items[i].type));
    }
    if (rows->count > 0)
        text_printf(text, "\n%s\n", title);
    for (size_t i = 0; i < rows->count; i++) {
        const Row *row = &rows->items[i];
        text_printf(text, "  %-*s  %s", (int)name_width, row->name, row->type);
        if (element_is_numeric(row->summary->type)) {
            text_printf(text, "%*s  ", (int)(type_width - strlen(row->type)), "");
            text_append_range(text, row->summary);
        }
        text_append(text, "\n");
    }
}

static void append_tensors(Text *text, Arena *arena, const RunReport *report)
{
    const Inspection *inspection = &report->diagnosis->inspection;
    const Extraction *extraction = report->extraction;
    const PortList *ports = &report->model->graph->outputs;
    RowList outputs = {0}, named = {0};
    for (size_t i = 0; inspection->samples > 0 && i < ports->count; i++)
        add_row(&outputs, arena, ports->items[i].value->name, &inspection->outputs[i]);
    for (size_t i = 0; i < extraction->tensors.count; i++)
        add_row(&named, arena, extraction->tensors.items[i].name,
                &extraction->tensors.items[i].summary);
    append_rows(text, "Outputs", &outputs);
    append_rows(text, "Tensors", &named);
    if (extraction->files.count == 1)
        text_printf(text, "\nSaved %s\n", printable(arena, extraction->files.items[0]));
    else if (extraction->files.count > 1)
        text_printf(text, "\nSaved %zu files in %s\n", extraction->files.count,
                    printable(arena, extraction->folder));
}

static void append_fault(Text *text, Arena *arena, const RunReport *report)
{
    const Diagnosis *diagnosis = report->diagnosis;
    const Symptom *symptom = &diagnosis->inspection.symptom;
    const Origin *origin = &diagnosis->origin;
    const char *sample = report_failing_sample(report), *where = origin_words(arena, origin);
    text_printf(text, "\nFault: %s", fault_kind_name(symptom->kind));
    if (sample)
        text_printf(text, ", on %s", printable(arena, sample));
    text_append(text, "\n  ");
    text_append_printable(text, symptom->message);
    text_append(text, "\n");
    if (diagnosis->needs_optimizer && symptom->kind != FAULT_OPTIMIZER)
        text_append(text, "It does not happen without the runtime's optimizer.\n");
    if (symptom->is_hang)
        text_append(text, "If the model is only slow, give it longer with --timeout.\n");
    if (!where)
        text_append(text, "No single node was found to be its cause.\n");
    RowList inputs = {0};
    for (size_t i = 0; origin->node && i < origin->node->input_count; i++)
        if (origin->node->inputs[i])
            add_row(&inputs, arena, origin->node->inputs[i]->name, &origin->inputs[i]);
    if (inputs.count > 0)
        append_rows(text, arena_printf(arena, "It begins at %s, which reads", where), &inputs);
    else if (where)
        text_printf(text, "\nIt begins at %s.\n", where);
}

static void append_time(Text *text, const Profile *profile, double seconds)
{
    text_printf(text, "  %9.3f ms %5.1f%%  ", seconds * 1e3,
                profile->seconds > 0 ? 100 * seconds / profile->seconds : 0);
}

static void append_profile(Text *text, Arena *arena, const Profile *profile)
{
    static const char *const kinds[] = {
        [WORK_FLOAT] = "float kernels",
        [WORK_INTEGER] = "integer kernels",
        [WORK_CONVERSION] = "conversions between types",
        [WORK_LAYOUT] = "changes of layout",
    };
    text_printf(text, "\nA run takes %.3f ms in %zu kernel%s, by the median of %zu run%s\n",
                profile->seconds * 1e3, profile->nodes.count, plural(profile->nodes.count),
                profile->runs, plural(profile->runs));
    for (size_t kind = 0; kind < WORK_KIND_COUNT; kind++) {
        append_time(text, profile, profile->kind_seconds[kind]);
        text_printf(text, "%s\n", kinds[kind]);
    }
    text_append(text, "\nBy operator\n");
    for (size_t i = 0; i < MIN(profile->operators.count, SHOWN_OPERATORS); i++) {
        const TimedWork *work = &profile->operators.items[i];
        append_time(text, profile, work->seconds);
        text_printf(text, "%-10s %4zu %s\n", work_kind_name(work->kind), work->count,
                    printable(arena, work->op_type));
    }
    text_append(text, "\nThe slowest nodes\n");
    for (size_t i = 0; i < MIN(profile->nodes.count, SHOWN_NODES); i++) {
        const TimedWork *work = &profile->nodes.items[i];
        append_time(text, profile, work->seconds);
        text_printf(text, "%-10s %s '", work_kind_name(work->kind),
                    printable(arena, work->op_type));
        text_append_shortened(text, work->node, LONGEST_NODE_NAME);
        text_append(text, "'\n");
    }
    if (profile->kind_seconds[WORK_CONVERSION] > profile->seconds * NOTABLE_SHARE &&
        profile->kind_seconds[WORK_FLOAT] > 0)
        text_append(text,
                    "\nConversions run around each node that the runtime has no kernel for in "
                    "the model's own type.\nThe float rows above are those nodes.\n");
}

void text_append_run(Text *text, Arena *arena, const RunReport *report)
{
    const Inspection *inspection = &report->diagnosis->inspection;
    text_append_printable(text, report->model->path);
    if (inspection->symptom.is_at_load)
        text_append(text, " did not load");
    else
        text_printf(text, " ran %zu of %zu sample%s", inspection->samples,
                    dataset_count(report->dataset), plural(dataset_count(report->dataset)));
    text_printf(text, " on ONNX Runtime %s\n", printable(arena, report->runtime_version));
    append_tensors(text, arena, report);
    if (report->profile)
        append_profile(text, arena, report->profile);
    if (inspection->symptom.kind != FAULT_NONE)
        append_fault(text, arena, report);
    else if (inspection->compared > 0)
        text_printf(text, "\nNo fault. %zu sample%s also ran without the runtime's optimizer.\n",
                    inspection->compared, plural(inspection->compared));
    else
        text_append(text, "\nNo fault. The model does not run without the runtime's optimizer.\n");
    text_append(text, report->commands.count > 0 ? "\nNext:\n" : "");
    for (size_t i = 0; i < report->commands.count; i++)
        text_printf(text, "  %s\n", report->commands.items[i]);
}

/* The text files of a dataset: lists of paths, labels and data.yaml. */
#include "data/labels/columns.h"
#include "data/listing/list.h"
#include "data/ultralytics.h"
#include "tests/fuzz/fuzz.h"

static void read_labels(Arena *arena, Bytes file, bool is_oriented)
{
    Error error;
    LabelLines lines;
    LabelColumns columns;
    ColumnSurvey survey = {.wants_outlines = is_oriented};
    Status status = label_lines_parse(&lines, arena, file, &error);
    for (size_t i = 0; status == STATUS_OK && i < lines.count; i++)
        status = columns_observe(&survey, arena, &lines.items[i], &error);
    if (status != STATUS_OK || columns_choose(&columns, &survey, &error) != STATUS_OK)
        return;
    for (size_t i = 0; i < lines.count; i++) {
        LabelLine line = columns_trim(columns, lines.items[i]);
        Label label = label_make(arena, &line, is_oriented);
        label_box(&label, (Rectangle){0, 0, 640, 480});
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes file = {data, size};
    Arena arena = {0};
    Error error;
    list_parse(&(StringList){0}, &arena, file, &error);
    read_labels(&arena, file, false);
    read_labels(&arena, file, true);
    data_yaml_parse(&(DataYaml){0}, &arena, file, &error);
    ultralytics_parse_names(&arena, arena_strndup(&arena, (const char *)data, size));
    arena_free(&arena);
    return 0;
}

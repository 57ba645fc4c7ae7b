/* The text files of a dataset: lists of paths, labels and data.yaml. */
#include "data/listing/data_yaml.h"
#include "data/listing/labels.h"
#include "data/listing/lines.h"
#include "data/ultralytics.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes file = {data, size};
    Arena arena = {0};
    Error error;
    list_parse(&(StringList){0}, &arena, file, &error);
    labels_parse(&(LabelList){0}, &arena, file, false, &error);
    labels_parse(&(LabelList){0}, &arena, file, true, &error);
    data_yaml_parse(&(DataYaml){0}, &arena, file, &error);
    ultralytics_parse_names(&arena, arena_strndup(&arena, (const char *)data, size));
    arena_free(&arena);
    return 0;
}

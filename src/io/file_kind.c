#include "io/file_kind.h"

#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

enum { INSPECTED = 256, IR_VERSION_TAG = 0x08, NEVER_WRITTEN = -1 };

static const struct {
    const char *name, *extensions;
} kinds[] = {
    [FILE_MODEL] = {"a model", ".onnx"},
    [FILE_PAGE] = {"an HTML page", ".html .htm"},
    [FILE_JSON] = {"JSON", ".json"},
    [FILE_STATISTICS] = {"statistics", ".stats"},
    [FILE_DIAGRAM] = {"a diagram", ".dot .gv .svg .png .pdf"},
    [FILE_ARRAYS] = {"arrays", ".npz"},
    [FILE_NOTE] = {"a reproducer's note", ""},
};

typedef struct {
    const char *magic;
    const char *within; /* must also occur near the start */
    int kind;
    const char *name;
} Contents;

static const Contents known[] = {
    {"<!doctype html", "", FILE_PAGE, "an HTML page"},
    {"{\n  \"version\": ", "\"model\"", FILE_JSON, "JSON"},
    {"{", "\":", NEVER_WRITTEN, "JSON from another program"},
    {"[", "\":", NEVER_WRITTEN, "JSON from another program"},
    {"onnx-quant statistics\n", "", FILE_STATISTICS, "saved statistics"},
    {REPRODUCER_NOTE_START, "", FILE_NOTE, "a reproducer's note"},
    {"\x89PNG", "", FILE_DIAGRAM, "an image"},
    {"\xff\xd8\xff", "", NEVER_WRITTEN, "an image"},
    {"RIFF", "WEBP", NEVER_WRITTEN, "an image"},
    {"\x93NUMPY", "", NEVER_WRITTEN, "an array"},
    {"PK\3\4", ".npy", FILE_ARRAYS, "arrays"},
    {"PK\3\4", "", NEVER_WRITTEN, "an archive or a checkpoint"},
};

typedef struct {
    char bytes[INSPECTED + 1];
    size_t size;
} Start;

/* False unless there is a plain file with something in it. One that cannot be read is blank. */
static bool read_start(Start *start, const char *path)
{
    *start = (Start){0};
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0)
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor >= 0) {
        ssize_t size = read(descriptor, start->bytes, INSPECTED);
        start->size = (size_t)MAX(size, 0);
        close(descriptor);
    }
    return true;
}

/* The IR version, then the tag of a field from the producer's name to the opsets. */
static bool begins_a_model(const Start *start)
{
    static const char next_tags[] = {0x12, 0x1a, 0x22, 0x28, 0x32, 0x3a, 0x42};
    return start->bytes[0] == IR_VERSION_TAG &&
           memchr(next_tags, start->bytes[2], sizeof next_tags);
}

static const Contents *recognize(const Start *start)
{
    static const Contents model = {.kind = FILE_MODEL, .name = "a model"};
    if (begins_a_model(start))
        return &model;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strncasecmp(start->bytes, known[i].magic, strlen(known[i].magic)) == 0 &&
            memmem(start->bytes, start->size, known[i].within, strlen(known[i].within)))
            return &known[i];
    return NULL;
}

Status file_require_replaceable(const char *path, FileKind kind, Error *error)
{
    Start start;
    if (!read_start(&start, path))
        return STATUS_OK;
    const Contents *old = recognize(&start);
    if (old ? old->kind == (int)kind : path_has_extension(path, kinds[kind].extensions))
        return STATUS_OK;
    error_set(error, STATUS_INVALID, "%s: holds %s, which is not replaced by %s", path,
              old ? old->name : "something else", kinds[kind].name);
    return error_hint(error, "name another output, or remove that file first");
}

bool file_looks_like_model(const char *path)
{
    Start start;
    return read_start(&start, path) && begins_a_model(&start);
}

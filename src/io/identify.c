/* Names what people pass by mistake. */
#include "io/identify.h"

#include <ctype.h>
#include <strings.h>

enum { INSPECTED = 1024, IR_VERSION_TAG = 0x08 };

typedef struct {
    size_t offset;
    const char *magic;
    const char *within; /* must also occur near the start, or NULL */
    const char *kind, *advice;
} Signature;

static const char pickle[] = "a Python pickle, such as a PyTorch checkpoint";
static const char export_torch[] =
    "export it with torch.onnx.export, or 'yolo export model=FILE format=onnx'";
static const char use_original[] = "give the ONNX model that it was made from";
static const char unpack[] = "unpack it, and give the .onnx file inside";
static const char is_data[] = "give the model; samples go after --data";

static const Signature signatures[] = {
    {0, "version ", "git-lfs", "a Git LFS pointer", "fetch the model with 'git lfs pull'"},
    {0, "PK\3\4", "data.pkl", "a PyTorch checkpoint", export_torch},
    {0, "PK\3\4", ".npy", "a NumPy archive", is_data},
    {0, "PK\3\4", NULL, "a zip archive", unpack},
    {0, "\x80\x02\x8a\x0a", NULL, "a PyTorch checkpoint", export_torch},
    {0, "\x80\x02", NULL, pickle, export_torch},
    {0, "\x80\x03", NULL, pickle, export_torch},
    {0, "\x80\x04", NULL, pickle, export_torch},
    {0, "\x80\x05", NULL, pickle, export_torch},
    {4, "TFL3", NULL, "a TFLite model", "export the original network to ONNX"},
    {4, "ORTM", NULL, "a model in ONNX Runtime's ORT format", use_original},
    {0, "ftrt", NULL, "a TensorRT engine", use_original},
    {0, "ptrt", NULL, "a TensorRT engine", use_original},
    /* Ultralytics puts a length and its metadata first. */
    {4, "{\"description\"", NULL, "a TensorRT engine", use_original},
    {8, "{\"", NULL, "a safetensors file of weights", export_torch},
    {0, "<?xml", "<net ", "an OpenVINO model", use_original},
    {0, "GGUF", NULL, "a GGUF model", "export the original network to ONNX"},
    {0, "\x89HDF", NULL, "an HDF5 file, such as a Keras model", "export it to ONNX"},
    {0, "\x1f\x8b", NULL, "a gzip archive", unpack},
    {0, "BZh", NULL, "a bzip2 archive", unpack},
    {1, "7zXZ", NULL, "an xz archive", unpack},
    {0, "\x28\xb5\x2f\xfd", NULL, "a Zstandard archive", unpack},
    {0, "7z\xbc\xaf", NULL, "a 7-Zip archive", unpack},
    {0, "Rar!", NULL, "a RAR archive", unpack},
    {257, "ustar", NULL, "a tar archive", unpack},
    {0, "\x93NUMPY", NULL, "a NumPy array", is_data},
    {0, "\x89PNG", NULL, "a PNG image", is_data},
    {0, "\xff\xd8\xff", NULL, "a JPEG image", is_data},
};

static bool matches(const Signature *signature, Bytes start)
{
    size_t length = strlen(signature->magic);
    return start.size >= signature->offset + length &&
           memcmp(start.data + signature->offset, signature->magic, length) == 0 &&
           (!signature->within ||
            memmem(start.data, start.size, signature->within, strlen(signature->within)));
}

static bool is_text(Bytes start)
{
    for (size_t i = 0; i < start.size; i++)
        if (start.data[i] < ' ' && !isspace(start.data[i]))
            return false;
    return true;
}

static bool has_tag(Bytes start, const char *tag)
{
    size_t length = strlen(tag);
    for (size_t i = 0; i + length <= start.size; i++)
        if (strncasecmp((const char *)start.data + i, tag, length) == 0)
            return true;
    return false;
}

static Status name_it(const char *kind, const char *advice, Error *error)
{
    error_set(error, STATUS_INVALID, "is %s, not an ONNX model", kind);
    return error_hint(error, "%s", advice);
}

Status identify_mistake(Bytes bytes, Error *error)
{
    if (bytes.size == 0)
        return name_it("empty", "download or export it again", error);
    Bytes start = {bytes.data, MIN(bytes.size, INSPECTED)};
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (matches(&signatures[i], start))
            return name_it(signatures[i].kind, signatures[i].advice, error);
    if (is_text(start) && (has_tag(start, "<html") || has_tag(start, "<!doctype html")))
        return name_it("an HTML page", "download the raw file, not the page about it", error);
    if (is_text(start) && (has_tag(start, "ir_version") || has_tag(start, "irVersion")))
        return name_it("a model in a text format",
                       "load it with onnx.load, and save it under a name that ends in .onnx",
                       error);
    if (is_text(start))
        return name_it("a text file", "a failed download may have saved an error message", error);
    if (start.data[0] != IR_VERSION_TAG && error->status == STATUS_INVALID)
        return fail(error, STATUS_INVALID, "is not an ONNX model");
    return error->status;
}

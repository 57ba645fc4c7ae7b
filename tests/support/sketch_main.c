/* usage: sketch OUT.onnx <SKETCH. Makes models for the command-line tests. */
#include <stdio.h>

#include "io/io.h"
#include "tests/support/sketch.h"

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: sketch OUT.onnx <SKETCH\n", stderr);
        return 2;
    }
    Text source = {0};
    char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, stdin)) > 0;)
        text_append_bytes(&source, block, size);
    Error error;
    Model *model;
    Status status = sketch_parse(&model, text_string(&source), &error);
    if (status == STATUS_OK)
        status = model_write(model, argv[1], &error);
    if (status != STATUS_OK)
        fprintf(stderr, "%s\n", error.message);
    model_free(model);
    text_free(&source);
    return status == STATUS_OK ? 0 : 2;
}

/* Runs a fuzz target once on each file named, so that any compiler can test the kept inputs. */
#include <stdio.h>
#include <stdlib.h>

#include "base/mapping.h"
#include "tests/fuzz/fuzz.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        Error error;
        Mapping file;
        if (mapping_open(&file, argv[i], &error) != STATUS_OK) {
            fprintf(stderr, "%s\n", error.message);
            return EXIT_FAILURE;
        }
        fprintf(stderr, "%s\n", argv[i]);
        LLVMFuzzerTestOneInput(file.bytes.data, file.bytes.size);
        mapping_close(&file);
    }
    return EXIT_SUCCESS;
}

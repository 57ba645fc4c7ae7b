#include "tools/cli/runtime_options.h"

const Option runtime_options[] = {
    {"runtime", 0, "FILE", option_string, offsetof(RuntimeOptions, library),
     "the ONNX Runtime library to use, such as the one that you deploy"},
    {"threads", 0, "N", option_positive, offsetof(RuntimeOptions, threads),
     "how many threads to use (default: one for each core)"},
    {"provider", 0, "NAME", option_string, offsetof(RuntimeOptions, provider),
     "run on this execution provider, such as cuda (default: cpu)"},
    {0},
};

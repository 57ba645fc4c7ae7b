/* onnx-quant's command line. */
#ifndef TOOLS_QUANT_SETTINGS_H
#define TOOLS_QUANT_SETTINGS_H

#include "quant/quant.h"
#include "tools/cli/data_options.h"
#include "tools/cli/runtime_options.h"
#include "tools/cli/sizes.h"

typedef struct {
    const char *model, *output, *report, *save_stats;
    bool shows_images;
    Format format;
    StringList stats;
    Shard shard;
    bool dynamic;
    QuantOptions quant;
    Scoring scoring;
    DataOptions data;
    SizeOptions sizes;
    RuntimeOptions runtime;
} Settings;

/* Exits after --help or --version, or with a complaint about bad usage. */
void settings_parse(Settings *settings, Command *command, int argc, char **argv);

static inline bool settings_have_data(const Settings *settings)
{
    return settings->data.sources.count > 0 || settings->data.random;
}

#endif

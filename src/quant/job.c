#include "quant/job.h"

RunSetup job_setup(const QuantJob *job, SampleSet samples, const char *stage)
{
    RunSetup setup = {
        .runtime = job->sources->runtime, .samples = samples, .workers = job->sources->workers};
    setup.workers.stage = stage;
    return setup;
}

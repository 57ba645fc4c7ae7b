#include "quant/job.h"

Bench job_bench(const QuantJob *job, SampleSet samples, const char *stage)
{
    Bench bench = {
        .runtime = job->sources->runtime, .samples = samples, .workers = job->sources->workers};
    bench.workers.stage = stage;
    return bench;
}

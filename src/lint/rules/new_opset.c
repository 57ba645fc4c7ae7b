#include <inttypes.h>

#include "lint/rule.h"
#include "passes/repair/new_opsets.h"
#include "target/ort_support.h"

static const Fix lower = {"new-opset", true, "lower the opset", NULL};
static const Fix restamp = {"only-version", true, "import the only version that there is", NULL};
static const Fix drop = {"unused-opsets", true, "remove the import, which no node uses", NULL};

static bool can_lower(Lint *lint)
{
    Error error;
    Status status = model_try_baseline_opset(lint->model, &error);
    lint->arena->failed |= status == STATUS_NO_MEMORY;
    return status == STATUS_OK;
}

static void examine(Lint *lint, const char *domain)
{
    int64_t version = model_opset(lint->model, domain);
    const OrtRelease *release = ort_latest();
    while (release > ort_baseline() && version <= ort_newest_opset(release, domain))
        release--;
    if (version <= ort_newest_opset(release, domain))
        return;
    Finding *finding = lint_at_graph(
        lint, lint->model->graph,
        "%s is imported as version %" PRId64 ", and ONNX Runtime %s loads up to %" PRId64,
        lint_domain(lint, domain), version, release->name, ort_newest_opset(release, domain));
    finding->consequence = "It refuses the model: \"Current official support for domain\".";
    if (!model_uses_domain(lint->model, domain))
        lint_fix(lint, finding, &drop);
    else if (domain_has_one_version(domain))
        lint_fix(lint, finding, &restamp);
    else if (!domain[0] && can_lower(lint))
        lint_fix(lint, finding, &lower);
    else
        finding->help = "Export again at an older opset, or use a later runtime.";
}

static void check(Lint *lint)
{
    for (size_t i = 0; i < MOST_LIMITED_DOMAINS && ort_latest()->opsets[i].domain; i++)
        examine(lint, ort_latest()->opsets[i].domain);
}

const Rule new_opset_rule = {
    .name = "new-opset",
    .severity = SEVERITY_WARNING,
    .summary = "an opset is newer than runtimes load",
    .detects =
        "An import of a domain, such as ai.onnx or com.microsoft, at a version that a recent "
        "release of ONNX Runtime refuses. It counts even if no node belongs to that domain.",
    .harm = "onnx.helper.make_model stamps the newest opset of the onnx package, which the runtime "
            "of the same day does not load.",
    .remedy = "onnx-prune removes an unused import, lowers ONNX's own domain where every node "
              "has an older form, and imports com.microsoft as version 1, its only one.",
    .check = check,
};

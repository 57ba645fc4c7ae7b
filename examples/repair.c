/*
 * Lists what is wrong with a model, then writes a repaired copy.
 *
 *     cc repair.c $(pkg-config --cflags --libs preflight) -o repair
 *     ./repair model.onnx repaired.onnx
 *
 * For a prefix such as ~/.local, set PKG_CONFIG_PATH to its lib/pkgconfig and LD_LIBRARY_PATH to
 * its lib.
 */
#include <preflight.h>
#include <stdio.h>

static pf_status list_findings(const pf_model *model, pf_error *error)
{
    pf_findings *findings;
    pf_status status = pf_model_lint(&findings, model, error);
    if (status != PF_OK)
        return status;
    for (size_t i = 0; i < pf_findings_count(findings); i++) {
        const pf_finding *finding = pf_findings_at(findings, i);
        printf("%s: %s%s\n", finding->rule, finding->message,
               finding->is_safe_to_fix ? " (will be repaired)" : "");
    }
    pf_findings_free(findings);
    return PF_OK;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: repair MODEL.onnx OUT.onnx\n", stderr);
        return 2;
    }
    pf_error error;
    pf_model *model;
    pf_status status = pf_model_read(&model, argv[1], &error);
    if (status == PF_OK)
        status = list_findings(model, &error);
    if (status == PF_OK)
        status = pf_model_prune(model, 0, &error);
    if (status == PF_OK)
        status = pf_model_write(model, argv[2], &error);
    if (status != PF_OK)
        fprintf(stderr, "repair: %s\n", error.message);
    pf_model_free(model);
    return status == PF_OK ? 0 : 2;
}

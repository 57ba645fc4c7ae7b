/*
 * libpreflight: examine and repair ONNX models from C. Link with `pkg-config --libs preflight`.
 *
 * A function that can fail returns a status, takes its outputs first, and describes a failure in
 * `error`, which may be NULL. What comes through an output parameter is the caller's to free; a
 * returned pointer is borrowed. There is no global state: threads may work on different objects.
 */
#ifndef PREFLIGHT_H
#define PREFLIGHT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    PF_OK = 0,
    PF_ERROR_MEMORY = 1,
    PF_ERROR_IO = 2,         /* the system refused to read or write a file */
    PF_ERROR_INVALID = 3,    /* the model or an argument is wrong */
    PF_ERROR_UNSUPPORTED = 4 /* valid, but past a limit or beyond this version */
} pf_status;

typedef struct {
    char message[1024]; /* one printable line */
} pf_error;

/* Such as "0.1.0". */
const char *pf_version(void);

/* Models */

typedef struct pf_model pf_model;

/*
 * The file and its side files are copied, large ones to nameless files in TMPDIR or /var/tmp, so
 * they may change afterwards. A side file must lie where ONNX Runtime would accept it.
 */
pf_status pf_model_read(pf_model **model, const char *path, pf_error *error);

/*
 * The file and its side file appear as one or not at all, no more readable than those that were
 * read. `path` may be the model that was read or another, but no file of another kind.
 */
pf_status pf_model_write(const pf_model *model, const char *path, pf_error *error);

/* Accepts NULL. */
void pf_model_free(pf_model *model);

enum { PF_PRUNE_SHIELD = 1 /* as onnx-prune --shield */ };

/* Makes every safe repair, as onnx-prune does. After a failure the model is as it was. */
pf_status pf_model_prune(pf_model *model, unsigned flags, pf_error *error);

/* Findings */

typedef enum { PF_NOTE = 0, PF_WARNING = 1, PF_ERROR = 2 } pf_severity;

/* The strings are printable. Later versions may add fields at the end. */
typedef struct {
    const char *rule; /* as in onnx-lint-rules(7) */
    pf_severity severity;
    const char *node;   /* may be NULL */
    const char *tensor; /* may be NULL */
    const char *message;
    int is_safe_to_fix; /* pf_model_prune repairs it, and the outputs stay the same */
} pf_finding;

typedef struct pf_findings pf_findings;

/* Runs onnx-lint's rules. The findings do not depend on the model, and may outlive it. */
pf_status pf_model_lint(pf_findings **findings, const pf_model *model, pf_error *error);

size_t pf_findings_count(const pf_findings *findings);

/* The gravest come first. NULL past the end. */
const pf_finding *pf_findings_at(const pf_findings *findings, size_t index);

/* Accepts NULL. */
void pf_findings_free(pf_findings *findings);

#ifdef __cplusplus
}
#endif

#endif

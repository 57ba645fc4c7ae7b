/* What generate.py reads from releases of ONNX Runtime. Ask it through ort_support.h. */
#ifndef TARGET_ORT_TABLES_H
#define TARGET_ORT_TABLES_H

#include "infer/signature.h"

enum { LIMITED_DOMAIN_COUNT = 4 };

/* The newest stamps that a release loads. */
typedef struct {
    const char *name; /* "1.24" */
    int ir_version;
    struct {
        const char *domain;
        int version;
    } opsets[LIMITED_DOMAIN_COUNT];
} OrtRelease;

/* Types that one version of an operator allows for an input, and that no CPU kernel takes. */
typedef struct {
    const char *name, *domain;
    uint8_t since;
    uint8_t spelled_out_from; /* the opset from which other operators stand in for it, or 0 */
    uint8_t input;
    uint8_t release; /* the index of the newest that lacks them */
    ElementSet types;
} KernelGap;

extern const OrtRelease ort_releases[];   /* the oldest first */
extern const KernelGap ort_kernel_gaps[]; /* sorted by name */
extern const size_t ort_release_count, ort_kernel_gap_count;

#endif

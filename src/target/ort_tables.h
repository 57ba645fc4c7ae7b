/* What generate.py reads from releases of ONNX Runtime. Ask it through ort_support.h. */
#ifndef TARGET_ORT_TABLES_H
#define TARGET_ORT_TABLES_H

#include "infer/signature.h"

enum { MOST_LIMITED_DOMAINS = 12, MOST_GAP_OPERANDS = 4 };

/* The newest stamps that a release loads. */
typedef struct {
    const char *name; /* "1.24" */
    int ir_version;
    struct {
        const char *domain; /* NULL past the last */
        int version;
    } opsets[MOST_LIMITED_DOMAINS];
} OrtRelease;

typedef struct {
    bool is_output;
    uint8_t index;
    ElementSet types; /* none past the last */
} GapOperand;

/*
 * Types that one version of an operator allows, and that no CPU kernel takes together. Where the
 * runtime spells the operator out in others, it is one of those that lacks the kernel.
 */
typedef struct {
    const char *name, *domain;
    uint8_t since, first_opset, last_opset;
    uint8_t release; /* the index of the newest that lacks them */
    GapOperand operands[MOST_GAP_OPERANDS];
    struct {
        const char *attribute, *word;
    } mode; /* if it is spelled out in several ways, the default one, for which this holds */
} KernelGap;

extern const OrtRelease ort_releases[];   /* the oldest first */
extern const KernelGap ort_kernel_gaps[]; /* sorted by name */
extern const size_t ort_release_count, ort_kernel_gap_count;

#endif

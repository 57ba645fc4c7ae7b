/* What each version of an operator accepts: its inputs, outputs, types and attributes. */
#ifndef INFER_SIGNATURE_H
#define INFER_SIGNATURE_H

#include "infer/facts.h"

/* A bit for each ElementType. */
typedef uint32_t ElementSet;

typedef struct {
    ElementSet tensors;
    bool others; /* sequences, optionals or maps */
} TypeSet;

typedef enum {
    PARAMETER_SINGLE,
    PARAMETER_OPTIONAL,
    PARAMETER_VARIADIC,
} ParameterOption;

/* An input or an output. Those with the same group, other than 0, have the same type. */
typedef struct {
    const char *name;
    ParameterOption option;
    uint8_t group;
    TypeSet types;
} Parameter;

typedef struct {
    const char *name;
    AttributeKind kind; /* ATTRIBUTE_OPAQUE accepts any */
    bool is_required;
} AttributeSpec;

typedef enum {
    SIGNATURE_DEPRECATED = 1 << 0, /* withdrawn at this version */
    SIGNATURE_OPEN = 1 << 1,       /* its vendor adds inputs and attributes without a new version */
} SignatureFlag;

/* In force from `since` until the next one of the same name. */
typedef struct {
    const char *name;
    uint8_t since, flags;
    uint8_t least_inputs, least_outputs;
    uint8_t input_count, output_count, attribute_count;
    const Parameter *inputs, *outputs;
    const AttributeSpec *attributes;
} Signature;

/* NULL when the operator does not exist at that opset. */
const Signature *signature_find(const char *domain, const char *op_type, int64_t opset);
const Signature *node_signature(const Node *node);
/* The first opset that has the operator, or 0: tells "needs opset 17" from "unknown". */
int64_t signature_first_opset(const char *domain, const char *op_type);

/* NULL past the end. */
const Parameter *signature_input(const Signature *signature, size_t index);
const Parameter *signature_output(const Signature *signature, size_t index);
const AttributeSpec *signature_attribute(const Signature *signature, const char *name);

/*
 * Whether the node breaks its operator's signature. If so, and `why` is not NULL, appends a
 * printable clause that has the node as its subject: "lacks the required attribute 'axis'".
 * Types are checked when `facts` is not NULL. An operator that came after the model's opset is a
 * fault; an unknown one, a call of a function or an opset newer than the table is none.
 */
bool node_breaks_signature(Text *why, const Node *node, const Facts *facts);
/* Whether no node of that domain, in the graph or nested in it, breaks its signature. */
bool domain_fits_its_import(const Graph *graph, const char *domain);
/* As node_breaks_signature, against a given signature. */
bool node_misfits(Text *why, const Node *node, const Signature *signature, const Facts *facts);

#endif

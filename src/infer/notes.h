/* What inference notices along the way. All text here is printable; all dies with the facts. */
#ifndef INFER_NOTES_H
#define INFER_NOTES_H

#include "infer/facts.h"

/* One size of one value. `value` may be NULL, and `axis` is WHOLE_SHAPE when no one size is meant.
 */
typedef struct {
    const Value *value;
    size_t axis;
} Place;

#define WHOLE_SHAPE SIZE_MAX

/* A node that can never run. One inside a function is laid at the outermost call. */
typedef struct {
    const Node *node;
    const char *message; /* follows the node's name: "needs 40 and 39 to be equal" */
    Place places[2];
    bool in_branch; /* in a subgraph that may never be entered, so the model may still run */
} Conflict;

typedef enum {
    CONDITION_FIXED,    /* an input size that is declared dynamic has one possible value */
    CONDITION_MULTIPLE, /* an input size must be a multiple of `number`, or nearly */
    CONDITION_RANGE,    /* an input size must not be too small, or too large */
    CONDITION_RELATION, /* any other relation between input sizes */
} ConditionKind;

/* What the sizes of the inputs must satisfy for the model to run. */
typedef struct {
    ConditionKind kind;
    const Node *node; /* the first that demands it */
    const Expr *size; /* the input size, but for CONDITION_RELATION */
    int64_t number;
    const char *message; /* "height must be a multiple of 32 for Concat 'join' to fit" */
} Condition;

typedef enum {
    CLAIM_STALE,        /* a number for a size that follows the sizes of the inputs */
    CLAIM_NEGATIVE,     /* a size such as -1 */
    CLAIM_CONTRADICTED, /* the kind, the element type, the rank or a size cannot be as declared */
} ClaimKind;

/* "stale", "negative" or "contradicted". */
const char *claim_kind_name(ClaimKind kind);

/* A declared type that is at fault. See also Graph.stray_declarations. */
typedef struct {
    ClaimKind kind;
    const Value *value;
    const Type *declared;
    const Port *port; /* NULL for value_info */
} Claim;

/* A node at which knowledge ends, although it was there for all its inputs. */
typedef struct {
    const Node *node;
    bool is_unknown_operator; /* these are always listed */
    size_t values;            /* how many it leaves without a type or a rank */
} Loss;

typedef struct {
    VECTOR(Conflict) conflicts;
    VECTOR(Condition) conditions;
    VECTOR(const Node *) checks; /* all that enforce the conditions, which name only one each */
    VECTOR(Claim) claims;
    VECTOR(Loss) losses;
} Notes;

const Notes *facts_notes(const Facts *facts);

/* One node on the way by which a size arose; `place.value` is its output, or a source. */
typedef struct {
    Place place;
    const Fact *fact;
    const Expr *size; /* NULL for a whole shape */
} TraceStep;

typedef VECTOR(TraceStep) Trace;

/* Where the size came from and each node that changed it, the source first. */
Trace facts_trace(Arena *arena, const Facts *facts, Place place);

/* "640 in input 'images' -> 320 at Conv 'a' -> 160 at Conv 'b'" */
void text_append_trace(Text *text, const Trace *trace);
void text_append_trace_step(Text *text, const TraceStep *step);

/* "Concat 'join'" */
const char *node_words(Arena *arena, const Node *node);

#endif

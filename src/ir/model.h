/*
 * The graph IR. Read its fields freely; change them only through ir/edit.h and its kin, which keep
 * producers, users and lists true.
 *
 * It holds broken models too: nodes out of order, cycles, repeated names and names that nothing
 * defines. Nodes and values are identified by pointer, never by name.
 *
 * An `origin` is the message that an object was read from. Only io/ looks inside: it writes back
 * from there whatever the IR does not model, such as doc strings and newer fields.
 */
#ifndef IR_MODEL_H
#define IR_MODEL_H

#include <stdatomic.h>

#include "base/table.h"
#include "base/vector.h"
#include "ir/type.h"

enum { MAX_NODES = 5000000, MAX_GRAPH_DEPTH = 32 };

typedef struct Attribute Attribute;
typedef struct Function Function;
typedef struct Graph Graph;
typedef struct Model Model;
typedef struct Node Node;
typedef struct Use Use;
typedef struct Value Value;

typedef VECTOR(Attribute) AttributeList;
typedef VECTOR(Graph *) GraphList;
typedef VECTOR(Node *) NodeList;
typedef VECTOR(Value *) ValueList;

/* Numbered as ONNX numbers them. Sparse tensors count as tensors; see TENSOR_SPARSE. */
typedef enum {
    ATTRIBUTE_OPAQUE, /* of a kind that is only written back */
    ATTRIBUTE_FLOAT,
    ATTRIBUTE_INT,
    ATTRIBUTE_STRING,
    ATTRIBUTE_TENSOR,
    ATTRIBUTE_GRAPH,
    ATTRIBUTE_FLOATS,
    ATTRIBUTE_INTS,
    ATTRIBUTE_STRINGS,
    ATTRIBUTE_TENSORS,
    ATTRIBUTE_GRAPHS,
    ATTRIBUTE_TYPE = 13,
} AttributeKind;

struct Attribute {
    const char *name;
    AttributeKind kind;
    size_t count; /* of a list's items */
    union {
        float real;
        int64_t integer;
        Bytes string; /* followed by a NUL, as are those of a list */
        const Tensor *tensor;
        Graph *graph;
        const Type *type;
        const float *reals;
        const int64_t *integers;
        const Bytes *strings;
        const Tensor *const *tensors;
        Graph *const *graphs;
    };
    const char *reference; /* in a function: the caller's attribute that holds the value */
    const void *origin;
};

/* One input of one node, as an entry in the list of its value's users. */
struct Use {
    Node *node;
    size_t index;
    Use *previous, *next;
};

struct Value {
    const char *name;
    size_t id; /* dense and never reused, for side tables */
    Graph *graph;
    Node *producer; /* NULL for an input, an initializer or an undefined name */
    size_t output_index;
    const Tensor *initializer;
    bool is_input; /* with an initializer, the caller may override that */
    bool is_removed;
    size_t output_count; /* how often it is listed as a graph's output */
    Use *uses;           /* in subgraphs too */
    size_t use_count;
    const Type *declared;   /* its value_info; inputs and outputs have theirs in a Port */
    size_t declared_order;  /* keeps value_info in the file's order */
    Value *previous, *next; /* among the graph's initializers */
    const void *origin;
};

struct Node {
    const char *op_type;
    const char *domain;   /* "" for ONNX's own, however the file spelled it */
    const char *overload; /* of the function that it calls, or "" */
    const char *name;     /* may be "" */
    size_t id;            /* dense and never reused, for side tables */
    ptrdiff_t position;   /* in its graph as the file had it; -1 for a new node */
    Graph *graph;
    Node *previous, *next;
    bool is_removed;
    size_t input_count, output_count;
    Value **inputs, **outputs; /* NULL where one is omitted */
    Use *input_uses;
    size_t input_capacity, output_capacity;
    AttributeList attributes;
    GraphList subgraphs; /* those among its attributes */
    const void *origin;
};

/* An input or an output of a graph. */
typedef struct {
    Value *value;
    const Type *type; /* may be NULL */
    const void *origin;
} Port;

typedef VECTOR(Port) PortList;

struct Graph {
    const char *name;
    Model *model;
    Node *owner;        /* of a subgraph, whose nodes point at outer values directly */
    Function *function; /* of a function's body */
    Node *first, *last;
    size_t node_count;
    PortList inputs, outputs;
    Value *first_initializer, *last_initializer;
    VECTOR(const void *) stray_declarations; /* value_info for names not defined here */
    const void *origin;
};

typedef struct {
    const char *domain; /* "" for ONNX's own */
    int64_t version;
    const void *origin;
} Opset;

typedef VECTOR(Opset) OpsetList;

struct Function {
    const char *name, *domain, *overload;
    Graph *body;
    OpsetList opsets;
    AttributeList defaults; /* read only */
    const void *origin;
};

typedef struct {
    const char *key, *value;
    const void *origin;
} Metadata;

struct Model {
    Arena arena;      /* once it has failed, the model is incomplete and will not be written */
    const char *path; /* "" for a model made in memory */
    int64_t ir_version;
    const char *producer_name, *producer_version;
    OpsetList opsets;
    VECTOR(Metadata) metadata;
    Graph *graph;
    VECTOR(Function *) functions;
    ValueList values; /* by id, removed ones included */
    NodeList nodes;   /* likewise */
    size_t edits;     /* grows with every change, so a side table can tell that it is stale */
    VECTOR(Mapping *) files; /* the model's own file first, then side files */
    const void *origin;

    Table value_names, node_names; /* see ir/names.c */
    bool names_are_indexed;
    Table function_index; /* by domain, then overload, then name */
    size_t declarations;
    Model *source;            /* of a clone */
    atomic_size_t references; /* threads may clone one model at once */
};

/* An empty main graph that imports `opset`, or nothing when that is 0. */
Status model_new(Model **model, int64_t opset, Error *error);

/*
 * An independent graph that shares the weights. Ids are the same in both, so
 * `clone->values.items[value->id]` is a value's twin. Either model may be freed first.
 */
Status model_clone(Model **clone, const Model *model, Error *error);

/* Accepts NULL. */
void model_free(Model *model);

/* Whether the edits so far found the memory that they needed. */
static inline Status model_status(const Model *model, Error *error)
{
    return arena_status(&model->arena, error);
}

/* 0 when the domain is not imported. */
int64_t model_opset(const Model *model, const char *domain);
void model_set_opset(Model *model, const char *domain, int64_t version);

/* Its name, domain and overload must be set. Of two that share them, the first is called. */
void model_add_function(Model *model, Function *function);
/* NULL when there is none. */
Function *model_function(const Model *model, const char *domain, const char *overload,
                         const char *name);
void model_clear_functions(Model *model);

/* NULL when the key is absent. */
const char *model_metadata(const Model *model, const char *key);
/* A NULL value removes the key. */
void model_set_metadata(Model *model, const char *key, const char *value);

#endif

#include "tests/support/sketch.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "io/io.h"
#include "ir/query.h"
#include "tests/support/faults.h"
#include "tests/support/test.h"

enum { LARGEST_SEED = 4096 };

/* The tests' models cover every operator, rule and pass, so they seed the fuzzer. */
static void save_as_seed(const Model *model, const char *folder)
{
    Text bytes = {0};
    ValueList detached = {0};
    assert_ok(model_encode(&bytes, &detached, &test_arena, model, &test_error));
    Random hash = {0};
    for (size_t i = 0; i < bytes.length; i++)
        hash.state = random_bits(&hash) + (uint8_t)bytes.data[i];
    const char *path = arena_printf(&test_arena, "%s/%llx", folder, (unsigned long long)hash.state);
    FILE *file = bytes.length <= LARGEST_SEED ? fopen(path, "wb") : NULL;
    if (file) {
        fwrite(bytes.data, 1, bytes.length, file);
        fclose(file);
    }
    text_free(&bytes);
}

Model *sketch(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *source = arena_vprintf(&test_arena, format, arguments);
    va_end(arguments);
    Model *model;
    assert_ok(sketch_parse(&model, source, &test_error));
    const char *corpus = getenv("SKETCH_CORPUS");
    if (corpus && !faults_are_armed())
        save_as_seed(model, corpus);
    return test_keep(model);
}

Value *value_named(const Model *model, const char *name)
{
    Value *value = graph_find_value(model->graph, name);
    ck_assert_msg(value, "no value is named '%s'", name);
    return value;
}

Node *node_making(const Model *model, const char *name)
{
    Node *node = value_named(model, name)->producer;
    ck_assert_msg(node, "no node makes '%s'", name);
    return node;
}

static void append_operators(Text *text, const Graph *graph)
{
    FOR_EACH_NODE(node, graph) {
        text_printf(text, "%s%s", node->previous ? " " : "", node->op_type);
        for (size_t i = 0; i < node->subgraphs.count; i++) {
            text_append(text, "{");
            append_operators(text, node->subgraphs.items[i]);
            text_append(text, "}");
        }
    }
}

const char *operators_of(const Model *model)
{
    Text text = {0};
    append_operators(&text, model->graph);
    return text_finish(&text, &test_arena);
}

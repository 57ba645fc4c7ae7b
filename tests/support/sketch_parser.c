/* The statements of a sketch. */
#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "tests/support/sketch.h"
#include "tests/support/sketch_lexer.h"

enum { DEFAULT_OPSET = 17 };

typedef struct Scope Scope;
struct Scope {
    Graph *graph;
    Table values;
    Scope *outer;
};

static void parse_statements(Lexer *lexer, Scope *scope);

/* A name that is read before it is defined waits in the outermost graph. */
static Value *find(Lexer *lexer, Scope *scope, const char *name)
{
    Value *value = table_get(&scope->values, name);
    if (value || scope->outer)
        return value ? value : find(lexer, scope->outer, name);
    value = value_new(scope->graph, name);
    table_put(&scope->values, lexer->arena, name, value);
    return value;
}

static Value *define(Lexer *lexer, Scope *scope, const char *name, bool may_join)
{
    Value *value = table_get(&scope->values, name);
    if (!value || (value_is_defined(value) && !may_join)) {
        value = value_new(scope->graph, name);
        table_put(&scope->values, lexer->arena, name, value);
    }
    return value;
}

static Graph *parse_block(Lexer *lexer, Model *model, Scope *outer, const char *name)
{
    Scope scope = {.graph = graph_new(model, name), .outer = outer};
    lexer_expect(lexer, '{');
    parse_statements(lexer, &scope);
    lexer_expect(lexer, '}');
    return scope.graph;
}

/* Splits "com.microsoft.Gelu", and imports a domain that is new. */
static const char *parse_operator(const char **domain, Lexer *lexer, Model *model)
{
    const char *word = lexer_word(lexer);
    const char *dot = strrchr(word, '.');
    *domain = dot ? arena_strndup(lexer->arena, word, (size_t)(dot - word)) : "";
    if (dot && model_opset(model, *domain) == 0)
        model_set_opset(model, *domain, 1);
    return dot ? dot + 1 : word;
}

static void parse_call(Lexer *lexer, Scope *scope, Node *node)
{
    Model *model = scope->graph->model;
    const char *domain;
    const char *op_type = parse_operator(&domain, lexer, model);
    node_set_operator(node, domain, op_type);
    lexer_expect(lexer, '(');
    for (; lexer_at_word(lexer); lexer_accept(lexer, ','))
        node_add_input(node, lexer_accept_word(lexer, "_") ? NULL
                                                           : find(lexer, scope, lexer_word(lexer)));
    lexer_expect(lexer, ')');
    while (lexer_at_word(lexer)) {
        const char *name = lexer_word(lexer);
        lexer_expect(lexer, '=');
        if (lexer_peek(lexer) == '{')
            node_set_graph(node, name, parse_block(lexer, model, scope, name));
        else
            node_append_attribute(node, lexer_attribute(lexer, name));
    }
}

static void parse_node(Lexer *lexer, Scope *scope)
{
    Node *node = node_new(scope->graph, NULL, "");
    const char *word = lexer_word(lexer);
    bool is_named = lexer_accept(lexer, ':');
    node_rename(node, is_named ? word : arena_printf(lexer->arena, "%s_node", word));
    StringList outputs = {0};
    VECTOR_PUSH(lexer->arena, &outputs, is_named ? lexer_word(lexer) : word);
    while (lexer_accept(lexer, ','))
        VECTOR_PUSH(lexer->arena, &outputs, lexer_word(lexer));
    lexer_expect(lexer, '=');
    parse_call(lexer, scope, node);
    for (size_t i = 0; i < outputs.count; i++) {
        const char *name = outputs.items[i];
        node_set_output(node, i, same_string(name, "_") ? NULL : define(lexer, scope, name, false));
    }
    if (node)
        node->position = (ptrdiff_t)scope->graph->node_count - 1;
}

static const Type *parse_optional_type(Lexer *lexer)
{
    return lexer_at_word(lexer) ? lexer_type(lexer) : NULL;
}

static void parse_input(Lexer *lexer, Scope *scope)
{
    const char *name = lexer_word(lexer);
    const Value *old = table_get(&scope->values, name);
    Value *value = define(lexer, scope, name, old && old->initializer && !old->is_input);
    graph_add_input(scope->graph, value, parse_optional_type(lexer));
}

static void parse_constant(Lexer *lexer, Scope *scope)
{
    const char *name = lexer_word(lexer);
    const Value *old = table_get(&scope->values, name);
    Value *value = define(lexer, scope, name, old && old->is_input && !old->initializer);
    value_set_initializer(value, lexer_tensor(lexer, name));
}

static void parse_output(Lexer *lexer, Scope *scope)
{
    Value *value = find(lexer, scope, lexer_word(lexer));
    graph_add_output(scope->graph, value, parse_optional_type(lexer));
}

static void parse_declaration(Lexer *lexer, Scope *scope)
{
    Value *value = find(lexer, scope, lexer_word(lexer));
    value_declare(value, lexer_type(lexer));
}

static void parse_opset(Lexer *lexer, Scope *scope)
{
    char next = lexer_peek(lexer);
    const char *domain = next >= '0' && next <= '9' ? "" : lexer_word(lexer);
    model_set_opset(scope->graph->model, domain, lexer_integer(lexer));
}

static void parse_ir_version(Lexer *lexer, Scope *scope)
{
    scope->graph->model->ir_version = lexer_integer(lexer);
}

static void parse_metadata(Lexer *lexer, Scope *scope)
{
    const char *key = lexer_word(lexer);
    model_set_metadata(scope->graph->model, key, lexer_word(lexer));
}

static void parse_function(Lexer *lexer, Scope *scope)
{
    Model *model = scope->graph->model;
    Function *function = ARENA_NEW(lexer->arena, Function);
    if (!function)
        return;
    function->name = parse_operator(&function->domain, lexer, model);
    function->overload = "";
    function->body = parse_block(lexer, model, NULL, function->name);
    if (function->body)
        function->body->function = function;
    for (size_t i = 0; i < model->opsets.count; i++)
        VECTOR_PUSH(lexer->arena, &function->opsets, model->opsets.items[i]);
    model_add_function(model, function);
}

static void parse_statement(Lexer *lexer, Scope *scope)
{
    static const struct {
        const char *keyword;
        void (*parse)(Lexer *lexer, Scope *scope);
    } statements[] = {
        {"input", parse_input},   {"const", parse_constant},      {"output", parse_output},
        {"opset", parse_opset},   {"declare", parse_declaration}, {"ir", parse_ir_version},
        {"meta", parse_metadata}, {"function", parse_function},
    };
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        Lexer ahead = *lexer;
        if (lexer_accept_word(&ahead, statements[i].keyword) && lexer_at_word(&ahead)) {
            *lexer = ahead;
            statements[i].parse(lexer, scope);
            return;
        }
    }
    parse_node(lexer, scope);
}

static void parse_statements(Lexer *lexer, Scope *scope)
{
    while (lexer_peek(lexer) && lexer_peek(lexer) != '}' && !lexer->arena->failed)
        if (!lexer_accept(lexer, ';'))
            parse_statement(lexer, scope);
}

Status sketch_parse(Model **model, const char *source, Error *error)
{
    TRY(model_new(model, DEFAULT_OPSET, error));
    Lexer lexer = {.at = source, .arena = &(*model)->arena};
    Scope scope = {.graph = (*model)->graph};
    parse_statements(&lexer, &scope);
    if (lexer_peek(&lexer))
        lexer_complain(&lexer, "a statement");
    Status status = model_status(*model, error);
    if (status == STATUS_OK && lexer.complaint)
        status = fail(error, STATUS_INVALID, "sketch: %s", lexer.complaint);
    if (status != STATUS_OK) {
        model_free(*model);
        *model = NULL;
    }
    return status;
}

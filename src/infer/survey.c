#include "infer/survey.h"

#include <fnmatch.h>
#include <strings.h>

#include "ir/query.h"

static const SizeWishes usual_sizes = {.batch = 1, .side = 640, .length = 128};

ShapeClass fact_shape_class(const Fact *fact)
{
    if (!fact_is_complete(fact))
        return CLASS_UNKNOWN;
    ShapeClass class = fact->has_rank ? CLASS_STATIC : CLASS_OPEN;
    for (size_t axis = 0; axis < fact->rank; axis++) {
        const Expr *size = fact->dims[axis];
        if (expr_has_symbols(size, SYMBOL_UNKNOWN))
            class = CLASS_OPEN;
        else if (!expr_number(NULL, size))
            class = MAX(class, expr_depends_on_data(size) ? CLASS_DATA : CLASS_FORMULA);
    }
    return class;
}

static bool name_matches(const char *name, const char *pattern)
{
    return strstr(name, pattern) || fnmatch(pattern, name, 0) == 0;
}

static bool is_named(const Node *node, const char *pattern)
{
    for (size_t i = 0; i < node->output_count; i++) {
        if (node->outputs[i] && name_matches(node->outputs[i]->name, pattern))
            return true;
    }
    return name_matches(node->name, pattern);
}

static bool passes(const NodeFilter *filter, const Node *node)
{
    bool by_name = filter->names.count == 0, by_operator = filter->operators.count == 0;
    for (size_t i = 0; i < filter->names.count; i++)
        by_name = by_name || is_named(node, filter->names.items[i]);
    for (size_t i = 0; i < filter->operators.count; i++)
        by_operator = by_operator || strcasecmp(node->op_type, filter->operators.items[i]) == 0;
    return by_name && by_operator;
}

static void note_data_sizes(Survey *survey, Arena *arena, Table *seen, const Node *node,
                            const Fact *fact)
{
    ExprVector symbols = {0};
    for (size_t axis = 0; axis < fact->rank; axis++) {
        if (expr_depends_on_data(fact->dims[axis]))
            expr_list_symbols(&symbols, arena, fact->dims[axis]);
    }
    for (size_t i = 0; i < symbols.count; i++) {
        const Expr **symbol = &symbols.items[i];
        if (!expr_depends_on_data(*symbol) || table_get_bytes(seen, symbol, sizeof *symbol))
            continue;
        table_put_bytes(seen, arena, symbol, sizeof *symbol, symbol);
        VECTOR_PUSH(arena, &survey->data_sizes, (DataSize){*symbol, node});
    }
}

Survey survey_model(Arena *arena, const Model *model, const Facts *facts, const NodeFilter *filter)
{
    Survey survey = {.model = model, .facts = facts};
    Table seen = {0};
    FOR_EACH_NODE_DEEP(node, model->graph) {
        survey.node_count++;
        if (passes(filter, node))
            VECTOR_PUSH(arena, &survey.rows, node);
        for (size_t i = 0; i < node->output_count; i++) {
            if (!node->outputs[i])
                continue;
            const Fact *fact = fact_of(facts, node->outputs[i]);
            survey.value_count++;
            survey.classes[fact_shape_class(fact)]++;
            note_data_sizes(&survey, arena, &seen, node, fact);
        }
    }
    survey.example = facts_example_sizes(arena, facts, usual_sizes);
    survey.cost = model_cost(arena, facts, &survey.example);
    return survey;
}

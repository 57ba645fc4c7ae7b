#include "draw/compose.h"

#include "draw/describe.h"
#include "ir/query.h"

static Card *add_value_card(Composition *composition, const Value *value, CardKind kind,
                            const char *title, const Cluster *cluster)
{
    Diagram *diagram = &composition->diagram;
    Card card = {
        .kind = kind,
        .title = title,
        .name = diagram_name(diagram->arena, value->name),
        .cluster = cluster,
        .value = value,
    };
    return diagram_add_card(diagram, &card);
}

static void add_constant_line(const Composition *composition, Card *card, const Value *value)
{
    Arena *arena = composition->diagram.arena;
    lines_add(&card->lines, arena, MARK_NONE, "%s",
              describe_constant(arena, composition->facts, value));
}

static void add_node_card(Composition *composition, const Node *node, const Cluster *cluster)
{
    Arena *arena = composition->diagram.arena;
    Card description = {
        .kind = card_kind_of(composition->facts, node),
        .title = diagram_name(arena, node->op_type),
        .name = diagram_name(arena, node_label(node)),
        .cluster = cluster,
        .node = node,
    };
    Card *card = diagram_add_card(&composition->diagram, &description);
    composition->node_cards[node->id] = card;
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i])
            composition->value_cards[node->outputs[i]->id] = card;
    const char *attributes = describe_attributes(arena, node);
    if (*attributes)
        lines_add(&card->lines, arena, MARK_NONE, "%s", attributes);
    if (card->kind == CARD_CONSTANT && node_output(node, 0))
        add_constant_line(composition, card, node->outputs[0]);
}

static void add_cards(Composition *composition, const Graph *graph, const Cluster *cluster)
{
    Card **cards = composition->value_cards;
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Value *input = graph->inputs.items[i].value;
        if (!input->initializer)
            cards[input->id] = add_value_card(composition, input, CARD_PORT, "input", cluster);
    }
    FOR_EACH_INITIALIZER(value, graph) {
        if (value_is_folded(composition->folding, value))
            continue;
        cards[value->id] =
            add_value_card(composition, value, CARD_CONSTANT, "initializer", cluster);
        add_constant_line(composition, cards[value->id], value);
    }
    FOR_EACH_NODE(node, graph) {
        if (!node_is_folded(composition->folding, node))
            add_node_card(composition, node, cluster);
    }
}

static const char *role_of_subgraph(const Graph *graph)
{
    const AttributeList *attributes = &graph->owner->attributes;
    for (size_t i = 0; i < attributes->count; i++)
        if (attributes->items[i].kind == ATTRIBUTE_GRAPH && attributes->items[i].graph == graph)
            return attributes->items[i].name;
    return graph->name;
}

/* NULL for the main graph. The owner has its card already. */
static const Cluster *add_cluster(Composition *composition, const Graph *graph)
{
    Diagram *diagram = &composition->diagram;
    const Card *owner = graph->owner ? composition->node_cards[graph->owner->id] : NULL;
    Cluster *cluster = owner ? ARENA_NEW(diagram->arena, Cluster) : NULL;
    if (!cluster)
        return NULL;
    const char *role = diagram_name(diagram->arena, role_of_subgraph(graph));
    cluster->index = diagram->cluster_count++;
    cluster->title = arena_printf(diagram->arena, "%s of %s %s", role, owner->title, owner->name);
    cluster->parent = owner->cluster;
    return cluster;
}

static const char *storage_of(const Value *constant)
{
    if (constant->producer)
        return " (Constant)";
    return constant->is_input ? " (input)" : "";
}

/* A folded constant, as a line in the card of the node that reads it. */
static void add_operand_line(const Composition *composition, Card *card, size_t index,
                             Provenance source)
{
    Arena *arena = composition->diagram.arena;
    const Node *node = card->node;
    const char *role = describe_role(arena, node, index);
    const char *storage = storage_of(source.origin);
    Encoding encoding = {0};
    if (source.dequantize)
        encoding = operand_encoding(source.dequantize, 0);
    else if (kernel_of(node) && node_operand(node, 1) == source.origin)
        encoding = operand_encoding(node, 1);

    if (encoding.scale) {
        const Value *integers = source.quantize ? source.quantize->outputs[0] : source.origin;
        lines_add(&card->lines, arena, MARK_NONE, "%s %s%s, %s", role,
                  describe_type(arena, composition->facts, integers), storage,
                  describe_encoding(arena, encoding));
    } else {
        lines_add(&card->lines, arena, MARK_NONE, "%s %s%s", role,
                  describe_constant(arena, composition->facts, source.origin), storage);
    }
}

static void add_rounding_line(const Composition *composition, Card *card, const Node *rounder)
{
    Arena *arena = composition->diagram.arena;
    ElementType type = fact_of(composition->facts, node_output(rounder, 0))->element;
    lines_add(&card->lines, arena, MARK_NONE, "to %s, %s", element_name(type),
              describe_encoding(arena, output_encoding(rounder)));
}

static void add_arrow(Composition *composition, const Value *value, Card *to)
{
    Arena *arena = composition->diagram.arena;
    Provenance source = folding_provenance(composition->folding, value);
    Card **from = &composition->value_cards[source.origin->id];
    if (!*from) {
        bool is_constant = value_is_defined(source.origin);
        *from = add_value_card(composition, source.origin, is_constant ? CARD_CONSTANT : CARD_PORT,
                               is_constant ? "initializer" : "undefined", to->cluster);
    }
    const Value *shown = source.origin;
    if (source.quantize) {
        add_rounding_line(composition, *from, source.quantize);
        shown = source.quantize->outputs[0];
    }
    /* The caller gets what the DQ makes. */
    if (to->kind == CARD_PORT)
        shown = value;
    Arrow arrow = {
        .from = *from,
        .to = to,
        .kind = arrow_kind_of(fact_of(composition->facts, shown)),
        .value = source.origin,
        .rounded = value,
    };
    lines_add(&arrow.lines, arena, MARK_NONE, "%s",
              describe_type(arena, composition->facts, shown));
    VECTOR_PUSH(arena, &composition->diagram.arrows, arrow);
}

/* Whether the input is a scale or a zero point, which the card tells as a step and a range. */
static bool is_encoding_input(const Node *node, size_t index)
{
    if (node_is_conversion(node))
        return index > 0;
    const Kernel *kernel = kernel_of(node);
    int role = kernel ? kernel_role(kernel, index) : 0;
    return role && strchr("szSZ", role);
}

static void connect_node(Composition *composition, Card *card)
{
    const Node *node = card->node;
    Arena *arena = composition->diagram.arena;
    for (size_t i = 0; i < node->input_count; i++) {
        if (!node->inputs[i])
            continue;
        Provenance source = folding_provenance(composition->folding, node->inputs[i]);
        if (!value_is_folded(composition->folding, source.origin))
            add_arrow(composition, node->inputs[i], card);
        else if (!is_encoding_input(node, i))
            add_operand_line(composition, card, i, source);
    }
    if (output_encoding(node).scale)
        add_rounding_line(composition, card, node);
    if (node_is_dequantize(node))
        lines_add(&card->lines, arena, MARK_NONE, "%s",
                  describe_encoding(arena, operand_encoding(node, 0)));
}

/* A subgraph's results flow into its owner. */
static void connect_graph(Composition *composition, const Graph *graph)
{
    FOR_EACH_NODE(node, graph) {
        if (composition->node_cards[node->id])
            connect_node(composition, composition->node_cards[node->id]);
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        const Value *output = graph->outputs.items[i].value;
        Card *to = graph->owner ? composition->node_cards[graph->owner->id]
                                : add_value_card(composition, output, CARD_PORT, "output", NULL);
        if (to)
            add_arrow(composition, output, to);
    }
}

Status compose(Composition *composition, Arena *arena, const Model *model, const Facts *facts,
               const Folding *folding, Error *error)
{
    *composition = (Composition){
        .diagram = {.arena = arena, .title = ""},
        .facts = facts,
        .folding = folding,
        .node_cards = ARENA_ARRAY(arena, Card *, model->nodes.count),
        .value_cards = ARENA_ARRAY(arena, Card *, model->values.count),
    };
    GraphList graphs = graph_list_deep(arena, model->graph);
    TRY(arena_status(arena, error));
    for (size_t i = 0; i < graphs.count; i++)
        add_cards(composition, graphs.items[i], add_cluster(composition, graphs.items[i]));
    TRY(arena_status(arena, error));
    for (size_t i = 0; i < graphs.count; i++)
        connect_graph(composition, graphs.items[i]);
    return arena_status(arena, error);
}

Card *composition_value_card(const Composition *composition, const Value *value)
{
    if (!value)
        return NULL;
    Card *maker =
        composition->value_cards[folding_provenance(composition->folding, value).origin->id];
    if (maker)
        return maker;
    /* A folded constant: its first reader, past a Q and a DQ. */
    while (value && value->uses && node_is_folded(composition->folding, value->uses->node) &&
           !node_is(value->uses->node, "Constant"))
        value = value->uses->node->outputs[0];
    return value && value->uses ? composition->node_cards[value->uses->node->id] : NULL;
}

Card *composition_node_card(const Composition *composition, const Node *node)
{
    if (node_is_folded(composition->folding, node))
        return composition_value_card(composition, node->outputs[0]);
    return node ? composition->node_cards[node->id] : NULL;
}

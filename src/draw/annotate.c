#include "draw/annotate.h"

#include "analysis/flow/quantized.h"
#include "base/printable.h"
#include "ir/query.h"

enum { USUAL_COLUMNS = 110, WIDE_COLUMNS = 170, MOST_DETAILS = 6 };

static Mark mark_of(Severity severity)
{
    static const Mark marks[] = {MARK_NOTE, MARK_WARNING, MARK_ERROR};
    return marks[severity];
}

void pin_finding(Folding *folding, const Finding *finding)
{
    if (!node_is_conversion(finding->node))
        folding_pin(folding, finding->node, NULL);
    if (finding->tensor && !node_is_conversion(finding->tensor->producer))
        folding_pin(folding, NULL, finding->tensor);
}

Card *mark_finding(Composition *whole, const Finding *finding, bool stands_out)
{
    Card *card = composition_node_card(whole, finding->node);
    if (!card)
        card = composition_value_card(whole, finding->tensor);
    if (!card)
        return NULL;
    Mark mark = mark_of(finding->severity);
    if (stands_out)
        card->mark = MAX(card->mark, mark);
    lines_add(&card->lines, whole->diagram.arena, mark, "%s: %s", severity_name(finding->severity),
              finding->rule->name);
    return card;
}

static bool carries(const Arrow *arrow, const Value *value)
{
    return value && (arrow->value == value || arrow->rounded == value);
}

/* A tensor that has no arrow is told of in the card that makes or holds it. */
static void label_tensor(Composition *whole, const Value *value, Mark mark, const char *text)
{
    Diagram *diagram = &whole->diagram;
    bool is_labelled = false;
    for (size_t i = 0; i < diagram->arrows.count; i++) {
        Arrow *arrow = &diagram->arrows.items[i];
        if (!carries(arrow, value))
            continue;
        arrow->mark = MAX(arrow->mark, mark);
        lines_add(&arrow->lines, diagram->arena, mark, "%s", text);
        is_labelled = true;
    }
    Card *card = composition_value_card(whole, value);
    if (!is_labelled && card)
        lines_add(&card->lines, diagram->arena, mark, "%s", text);
}

static void mark_cause(Card *card)
{
    if (card)
        card->mark = MAX(card->mark, MARK_CAUSE);
}

static bool is_involved(const Card *card)
{
    return card->mark != MARK_NONE && card->mark != MARK_FOCUS;
}

void mark_causes(Composition *whole, const Finding *finding)
{
    Diagram *diagram = &whole->diagram;
    Mark mark = mark_of(finding->severity);
    mark_cause(composition_value_card(whole, finding->tensor));
    for (size_t i = 0; i < finding->path.count; i++)
        mark_cause(composition_node_card(whole, finding->path.items[i]));
    for (size_t i = 0; i < finding->labels.count; i++) {
        mark_cause(composition_value_card(whole, finding->labels.items[i].value));
        label_tensor(whole, finding->labels.items[i].value, mark, finding->labels.items[i].text);
    }
    for (size_t i = 0; i < diagram->arrows.count; i++) {
        Arrow *arrow = &diagram->arrows.items[i];
        if (carries(arrow, finding->tensor))
            arrow->mark = MAX(arrow->mark, mark);
        else if (is_involved(arrow->from) && is_involved(arrow->to))
            arrow->mark = MAX(arrow->mark, MARK_CAUSE);
    }
}

/* The bytes that fill a line, ending after a word if one ends there. */
static size_t fitting_length(const char *text, size_t columns)
{
    size_t length = 0;
    size_t at_space = 0;
    for (size_t column = 0; column < columns && text[length]; column++) {
        uint32_t code;
        size_t size = utf8_decode(&code, text + length);
        length += MAX(size, 1);
        if (text[length] == ' ')
            at_space = length;
    }
    return text[length] && at_space > 0 ? at_space : length;
}

void caption_add(Diagram *diagram, Mark mark, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(diagram->arena, format, arguments);
    va_end(arguments);
    while (*text) {
        size_t length = fitting_length(text, diagram->fills_screen ? WIDE_COLUMNS : USUAL_COLUMNS);
        Line line = {arena_strndup(diagram->arena, text, length), mark};
        VECTOR_PUSH(diagram->arena, &diagram->caption, line);
        text += length + strspn(text + length, " ");
    }
}

static void add_detail(Diagram *diagram, const char *detail)
{
    Text text = {0};
    for (; *detail; detail++) {
        if (*detail == '\t')
            text_append(&text, "   ");
        else
            text_append_bytes(&text, detail, 1);
    }
    caption_add(diagram, MARK_NONE, "   %s", text_finish(&text, diagram->arena));
}

void caption_add_finding(Diagram *diagram, const Finding *finding, size_t others,
                         Verbosity verbosity)
{
    const char *more = others ? arena_printf(diagram->arena, " (and %zu more)", others) : "";
    caption_add(diagram, mark_of(finding->severity), "%s[%s]: %s%s",
                severity_name(finding->severity), finding->rule->name, finding->message, more);
    for (size_t i = 0; verbosity == TELL_ALL && i < MIN(finding->details.count, MOST_DETAILS); i++)
        add_detail(diagram, finding->details.items[i]);
    if (verbosity != TELL_WHAT && finding->consequence)
        caption_add(diagram, MARK_NONE, "%s", finding->consequence);
    if (verbosity != TELL_ALL)
        return;
    if (finding->help)
        caption_add(diagram, MARK_NONE, "help: %s", finding->help);
    for (size_t i = 0; i < finding->local_commands.count; i++)
        caption_add(diagram, MARK_NONE, "   $ %s", finding->local_commands.items[i]);
}

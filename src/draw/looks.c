#include "draw/looks.h"

#define BLUE "#1d4f91"
#define PURPLE "#7b2d9b"

const CardLook card_looks[CARD_KIND_COUNT] = {
    [CARD_FLOAT] = {"float", "box", "rounded,filled", "#ffffff", FAINT_INK, 1},
    [CARD_INTEGER] = {"integer", "box", "filled", "#d3e5fa", BLUE, 2},
    [CARD_MIXED] = {"partly integer", "box", "filled", "#ecf3fc", BLUE, 1},
    [CARD_INDEX] = {"sizes and indices", "box", "dotted,filled", "#f3f4f6", FAINT_INK, 1},
    [CARD_PORT] = {NULL, "box", "rounded,filled", "#dfe3e8", "#dfe3e8", 1},
    [CARD_CONSTANT] = {NULL, "note", "filled", "#f8f7f0", FAINT_INK, 1},
    [CARD_ELSEWHERE] = {"the graph goes on", "box", "rounded,dashed", "#ffffff", "#9aa5b1", 1},
    [CARD_LINK] = {NULL, "plain", "solid", "#ffffff", FAINT_INK, 1},
};

const ArrowLook arrow_looks[ARROW_KIND_COUNT] = {
    [ARROW_PLAIN] = {NULL, NULL, "solid", "normal", FAINT_INK, false},
    [ARROW_QUANTIZED] = {"8- or 16-bit integers", NULL, "solid", "normal", BLUE, true},
    [ARROW_SCALAR] = {"0-d", "0-d", "dotted", "dot", PURPLE, false},
    [ARROW_DATA_DEPENDENT] = {"size depends on data", NULL, "dashed", "diamond", PURPLE, false},
    [ARROW_EMPTY] = {"empty", "empty", "dashed", "onormal", PURPLE, false},
};

const MarkLook mark_looks[MARK_COUNT] = {
    [MARK_NONE] = {NULL, "", NULL, NULL, 1},
    [MARK_CAUSE] = {"leads to the finding", "", "#a34d00", NULL, 2},
    [MARK_FOCUS] = {"asked for", "", INK, "#fff6c2", 3},
    [MARK_NOTE] = {NULL, "", "#0b6a73", NULL, 2},
    [MARK_WARNING] = {NULL, "", "#a34d00", "#ffe6c4", 3},
    [MARK_ERROR] = {NULL, "", "#b3121f", "#ffdcdc", 3},
    [MARK_CHANGED] = {"changed", "~ ", "#806000", "#fffbe3", 2},
    [MARK_REMOVED] = {"removed", "&#8722; ", "#b3121f", "#ffe5e5", 2},
    [MARK_ADDED] = {"added", "+ ", "#14692f", "#dff7e5", 2},
};

void markup_append_text(Text *markup, const char *text)
{
    for (; *text; text++) {
        if (*text == '\\') /* Graphviz would expand \N and its kin */
            text_append(markup, "\\\\");
        else if (strchr("&<>\"]", *text)) /* "]]>" is not allowed in XML */
            text_printf(markup, "&#%d;", *text);
        else
            text_append_bytes(markup, text, 1);
    }
}

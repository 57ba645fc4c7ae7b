#include "quant/search/trade.h"

#include <stdlib.h>

#include "io/io.h"
#include "quant/describe.h"

enum { MOST_ROWS = 6 };

Status trade_add(TradeTable *trade, Arena *arena, const Candidate *candidate, Error *error)
{
    QuantResult counted = {0};
    describe_layers(&counted, candidate);
    TradeRow row = {counted.layers - counted.integer_layers + counted.weights_only_layers,
                    candidate->fidelity.value, .integer_share = counted.integer_share};
    TRY(model_stored_size(&row.bytes, candidate->model, error));
    VECTOR_PUSH(arena, trade, row);
    return arena_status(arena, error);
}

static int by_fidelity(const void *left, const void *right)
{
    const TradeRow *a = left, *b = right;
    if (a->fidelity != b->fidelity)
        return a->fidelity < b->fidelity ? -1 : 1;
    return (a->bytes > b->bytes) - (a->bytes < b->bytes);
}

static bool is_no_better(const TradeRow *row, const TradeRow *other)
{
    return row->fidelity <= other->fidelity && row->float_layers >= other->float_layers &&
           row->integer_share <= other->integer_share && row->bytes >= other->bytes;
}

Status trade_select(TradeTable *shown, Arena *arena, const TradeTable *tried, Error *error)
{
    TradeRow first = tried->items[0], last = tried->items[tried->count - 1];
    *shown = (TradeTable){0};
    last.is_chosen = true;
    VECTOR_PUSH(arena, shown, last);
    if (by_fidelity(&first, &last) != 0)
        VECTOR_PUSH(arena, shown, first);
    /* A search closes in on its answer, so the later candidates are the more telling. */
    for (size_t i = tried->count - 1; i-- > 1 && shown->count < MOST_ROWS;) {
        bool adds_nothing = false;
        for (size_t k = 0; k < shown->count; k++)
            adds_nothing |= is_no_better(&tried->items[i], &shown->items[k]);
        if (!adds_nothing)
            VECTOR_PUSH(arena, shown, tried->items[i]);
    }
    TRY(arena_status(arena, error));
    qsort(shown->items, shown->count, sizeof(TradeRow), by_fidelity);
    return STATUS_OK;
}

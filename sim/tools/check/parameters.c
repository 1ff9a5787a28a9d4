#include "sim/tools/check/parameters.h"

#include "models/support/units.h"
#include "sim/support/note.h"

enum {
    N_NUMBERS = 8,
    N_SIZES = 4,
    MOST_SEGMENTS = 12,
    MOST_COMPOSED_SEGMENTS = 6, /* each runs whole collectives; enough to fill four stages */
    MOST_DEFAULT_SEGMENTS = 4096,
    MOST_SEGMENTS_ON_BUDGET = 128,
    WHOLE_ELEMENTS = 1
};

/* The limits, the rank count and its neighbours, and one past the 8 that kernels unroll to. */
static gint64 number_value(const CollParam *param, guint index, int ranks)
{
    const gint64 values[N_NUMBERS] = {param->min, 2, 3, ranks - 1, ranks, ranks + 1, 9, 4};
    return CLAMP(values[index], param->min, param->max);
}

/* Less than an element, whole elements, and a size between two. They grow with the count, so that
 * the number of messages does not. */
static gint64 size_value(const CollParam *param, guint index, const Case *call,
                         gboolean is_composite)
{
    gint64 element = case_types[call->type].size;
    gint64 unit =
        element * (1 + call->count / (is_composite ? MOST_COMPOSED_SEGMENTS : MOST_SEGMENTS));
    const gint64 values[N_SIZES] = {unit == element ? 1 : 5 * unit, unit, 2 * unit + 1, 3 * unit};
    return CLAMP(values[index], param->min, param->max);
}

/* The catalogue keeps the algorithms of one collective together. */
static const CollAlgorithm *const *algorithms_of(CollCollective collective, guint *length)
{
    const CollAlgorithm *const *first = coll_catalog;
    while (*first && (*first)->collective != collective)
        first++;
    for (*length = 0; first[*length] && first[*length]->collective == collective;)
        ++*length;
    return first;
}

guint parameters_n_values(const CollParam *param)
{
    guint others = 0;
    switch (param->kind) {
    case COLL_PARAM_NUMBER:
        return 1 + N_NUMBERS;
    case COLL_PARAM_BYTES:
        return 1 + N_SIZES;
    case COLL_PARAM_WORD:
        return 1 + g_strv_length((char **)param->words);
    case COLL_PARAM_ALGORITHM:
        algorithms_of(param->inner, &others);
    }
    return 1 + others;
}

static gboolean makes_too_many_segments(const CollParam *param, const Case *call)
{
    gint64 preset = 0;
    return param->kind == COLL_PARAM_BYTES && units_parse_size(param->preset, &preset, NULL) &&
           preset > 0 &&
           case_bytes(call) / preset >
               (call->message_budget > 0 ? MOST_SEGMENTS_ON_BUDGET : MOST_DEFAULT_SEGMENTS);
}

void parameters_append(GString *text, const CollAlgorithm *algorithm, int which, guint index,
                       const Case *call)
{
    const CollParam *param = algorithm->params[which];
    if (index == 0 && makes_too_many_segments(param, call)) {
        if (call->message_budget == 0)
            note_once(
                "note: where a default %s would cut the data into over %d pieces, a larger one "
                "is checked; name it as a parameter to keep it",
                param->name, MOST_DEFAULT_SEGMENTS);
        index = 1 + WHOLE_ELEMENTS;
    }
    if (index-- == 0)
        return;
    g_string_append_printf(text, ":%s=", param->name);
    guint length = 0;
    switch (param->kind) {
    case COLL_PARAM_NUMBER:
        g_string_append_printf(text, "%" G_GINT64_FORMAT, number_value(param, index, call->ranks));
        break;
    case COLL_PARAM_BYTES:
        g_string_append_printf(text, "%" G_GINT64_FORMAT,
                               size_value(param, index, call, coll_is_composite(algorithm)));
        break;
    case COLL_PARAM_WORD:
        g_string_append(text, param->words[index]);
        break;
    case COLL_PARAM_ALGORITHM:
        g_string_append(text, algorithms_of(param->inner, &length)[index]->name);
    }
}

#include "sim/case/measured_call.h"

#include <string.h>

#include "models/support/error.h"
#include "models/table/table.h"

/* Types of one size take the same time, so one stands for all: double rather than long. */
static CaseType type_of_size(gint64 size)
{
    CaseType type = CASE_TYPE_DOUBLE;
    while (type > CASE_TYPE_CHAR && case_types[type].size != size)
        type--;
    return type;
}

static gboolean find_type(const MeasuredCall *measured, gint64 bytes, const CaseType *assumed,
                          CaseType *type, GError **error)
{
    if (measured->type) {
        if (!case_parse_type(measured->type, type, error))
            return FALSE;
    } else if (measured->count > 0 && bytes >= 0) {
        *type = type_of_size(bytes / measured->count);
    } else if (assumed) {
        *type = *assumed;
    } else {
        *type = type_of_size(bytes < 0 || bytes % 8 == 0 ? 8 : (bytes % 4 == 0 ? 4 : 1));
    }
    *type = type_of_size(case_types[*type].size);
    return TRUE;
}

gboolean measured_call_shape(const MeasuredCall *measured, const CaseType *assumed, Case *call,
                             GError **error)
{
    *call = (Case){.ranks = measured->ranks, .root = measured->root};
    if (!case_parse_collective(measured->collective, &call->collective, error))
        return FALSE;
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    call->in_place = measured->in_place && info->has_in_place;
    gboolean of_all_ranks = measured->whole_vector && (info->send_per_rank || info->recv_per_rank);
    gint64 bytes = of_all_ranks ? measured->bytes / measured->ranks : measured->bytes;
    if (!find_type(measured, bytes, assumed, &call->type, error))
        return FALSE;
    const CaseTypeInfo *type = &case_types[call->type];
    call->count = measured->count >= 0 ? measured->count : bytes / type->size;
    if (bytes >= 0 && bytes != call->count * type->size)
        return fail_input(error,
                          "%" G_GINT64_FORMAT " bytes are not a whole number of %s that fits the "
                          "count; name the type in a column",
                          bytes, type->name);
    if (call->count > G_MAXINT || call->ranks > CASE_MAX_RANKS || call->root >= call->ranks)
        return fail_input(error, "the size, the ranks or the root are out of range");
    return TRUE;
}

const char *measured_call_algorithm(const MeasuredCall *measured, CollCollective collective,
                                    const char **library_name, GError **error)
{
    if (g_str_has_prefix(measured->algorithm, TABLE_LIBRARY_DEFAULT ":"))
        *library_name = g_intern_string(strchr(measured->algorithm, ':') + 1);
    else if (!g_str_equal(measured->algorithm, TABLE_LIBRARY_DEFAULT))
        return case_canonical_algorithm(collective, measured->algorithm, error);
    return g_intern_static_string(TABLE_LIBRARY_DEFAULT);
}

gboolean measured_call_locate(const MeasuredCall *measured, GError **error)
{
    g_prefix_error(error, "%s:%d: ", measured->path, measured->line);
    return FALSE;
}

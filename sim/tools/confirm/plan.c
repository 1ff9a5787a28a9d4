#include "sim/tools/confirm/plan.h"

#include <math.h>

#include "models/support/json.h"
#include "models/support/shell.h"
#include "sim/decision/forced.h"

const char *const confirm_plan_columns[] = {"collective", "algorithm",   "ranks",  "ppn", "bytes",
                                            "role",       "expected_us", "reason", NULL};

static gboolean can_be_forced(const Library *library, const Case *call, const char *algorithm)
{
    Forced forced;
    return forced_parse(library, call->collective, algorithm, &forced, NULL) &&
           forced.spec == algorithm &&
           (library->family != LIBRARY_MPICH || !forced.algorithm->params[0]);
}

static char *name_of(const Pick *pick, const Library *library)
{
    const Contender *contender = &pick->point->contenders[pick->contender];
    if (!library || contender->site.by_default)
        return g_strdup(contender->algorithm);
    return can_be_forced(library, &pick->point->call, contender->algorithm)
               ? g_strconcat(library->name, ":", contender->algorithm, NULL)
               : g_strdup(contender->site.algorithm);
}

static const char *role_of(const Pick *pick)
{
    int rival = pick->contender - pick->point->leaves_default;
    return pick->contender == 0 ? "rule"
           : rival == 0         ? "default"
           : rival == 1         ? "runner-up"
                                : "rival";
}

static char *reason_of(const Pick *pick)
{
    const SampledPoint *point = pick->point;
    double rule_us = point->contenders[0].time_us, next_us = G_MAXDOUBLE;
    if (pick->reason == PICK_LARGE_GAIN)
        return g_strdup_printf("gains %.2fx", point->contenders[1].time_us / rule_us);
    for (int i = 1; i < point->n_contenders; i++)
        next_us = MIN(next_us, point->contenders[i].time_us);
    return g_strdup_printf("margin of %+.0f%%", 100 * (next_us / rule_us - 1));
}

static int ppn_of(const Case *call)
{
    return MIN(call->mapping.ppn, call->ranks);
}

JsonArray *confirm_plan_rows(const GArray *picks, const Library *library)
{
    JsonArray *rows = json_array_new();
    for (guint i = 0; i < picks->len; i++) {
        const Pick *pick = &g_array_index(picks, Pick, i);
        const Case *call = &pick->point->call;
        g_autofree char *name = name_of(pick, library), *reason = reason_of(pick);
        JsonObject *row = json_object_new();
        json_object_set_string_member(row, "collective", coll_collectives[call->collective].name);
        json_object_set_string_member(row, "algorithm", name);
        json_object_set_int_member(row, "ranks", call->ranks);
        json_object_set_int_member(row, "ppn", ppn_of(call));
        json_object_set_int_member(row, "bytes", case_bytes(call));
        json_object_set_string_member(row, "role", role_of(pick));
        json_object_set_double_member(
            row, "expected_us",
            round(pick->point->contenders[pick->contender].time_us * 1e3) / 1e3);
        json_object_set_string_member(row, "reason", reason);
        json_array_add_object_element(rows, row);
    }
    return rows;
}

char *confirm_plan_command(const GArray *picks, const Library *library, const char *path,
                           const char *results)
{
    int nodes = 1, ppn = 1;
    CaseType type = g_array_index(picks, Pick, 0).point->call.type;
    for (guint i = 0; i < picks->len; i++) {
        const Case *call = &g_array_index(picks, Pick, i).point->call;
        nodes = MAX(nodes, case_shape(call).nodes);
        ppn = MAX(ppn, ppn_of(call));
        type = coll_collectives[call->collective].reduces ? call->type : type;
    }
    GString *command = g_string_new(NULL);
    g_string_printf(command,
                    library && library->family == LIBRARY_MPICH
                        ? "mpiexec -n %" G_GINT64_FORMAT " -ppn %d -bind-to core"
                        : "mpirun -n %" G_GINT64_FORMAT " --map-by ppr:%d:node --bind-to core",
                    (gint64)nodes * ppn, ppn);
    g_autofree char *plan = shell_word(path), *output = shell_word(results);
    g_string_append_printf(command, " collsim-bench --plan %s", plan);
    if (type != CASE_TYPE_DOUBLE)
        g_string_append_printf(command, " --type %s", case_types[type].name);
    g_string_append_printf(command, " -o %s", output);
    return g_string_free(command, FALSE);
}

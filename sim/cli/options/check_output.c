#include "sim/cli/options/check_output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "models/support/error.h"
#include "sim/cli/common/output.h"
#include "sim/support/note.h"

CheckOutput check_output_new(const GArray *subjects)
{
    CheckOutput output = {json_array_new(), subjects->len, strlen("collective"),
                          .algorithm_width = strlen("algorithm")};
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = &g_array_index(subjects, Subject, i);
        int collective = (int)strlen(coll_collectives[subject->collective].name);
        output.collective_width = MAX(output.collective_width, collective);
        output.algorithm_width = MAX(output.algorithm_width, (int)strlen(subject->name));
    }
    return output;
}

void check_output_clear(CheckOutput *output)
{
    json_array_unref(output->rows);
}

static const char *text_of(JsonObject *row, const char *key)
{
    return json_object_get_string_member_with_default(row, key, NULL);
}

static long long number_of(JsonObject *row, const char *key)
{
    return json_object_get_int_member(row, key);
}

static gboolean print_table_row(CheckOutput *output, JsonObject *row, GError **error)
{
    int first = output->collective_width, second = output->algorithm_width;
    note_progress_clear();
    if (json_array_get_length(output->rows) == 1)
        printf("%-*s  %-*s  status      cases  failed  declined  covered\n", first, "collective",
               second, "algorithm");
    g_autofree char *details = report_details(row);
    printf("%s%-*s  %-*s  %-9s  %6lld  %6lld  %8lld  %s\n%s", output->after_details ? "\n" : "",
           first, text_of(row, "collective"), second, text_of(row, "algorithm"),
           text_of(row, "status"), number_of(row, "cases"), number_of(row, "failed"),
           number_of(row, "declined"), text_of(row, "covered"), details);
    output->after_details = *details != '\0';
    return fflush(stdout) == 0 ||
           fail_input(error, "cannot write the output: %s", g_strerror(errno));
}

gboolean check_output_add(CheckOutput *output, JsonObject *row, GError **error)
{
    json_array_add_object_element(output->rows, row);
    const char *collective = text_of(row, "collective"), *algorithm = text_of(row, "algorithm");
    if (output_format() == FORMAT_TABLE && !print_table_row(output, row, error))
        return FALSE;
    if (output->expected > 1 && (output_format() != FORMAT_TABLE || fileno(stdout) < 0))
        note("%s %s: %s", collective, algorithm, text_of(row, "status"));
    const char *reason = text_of(row, "reason") ? text_of(row, "reason") : text_of(row, "note");
    if (reason)
        note("%s %s: %s", collective, algorithm, reason);
    return TRUE;
}

gboolean check_output_end(const CheckOutput *output, GError **error)
{
    static const char *const newer_keys[] = {
        "judged_by",   "undecided",       "left_out", "needs_real_data",
        "unsupported", "no_longer_found", NULL};
    output_put_last(newer_keys);
    return output_format() == FORMAT_TABLE || output_rows(output->rows, NULL, error);
}

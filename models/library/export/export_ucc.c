/* A UCC_CONFIG_FILE: one section for each range of team sizes and of ranks a node. */
#include <string.h>

#include "models/library/export/writer.h"
#include "models/library/facts/algorithm.h"
#include "models/library/facts/ucc.h"
#include "models/support/units.h"

/* A longer line fails the file, and the job then runs without UCC. */
enum { MAX_LINE = 499 };
/* TUNE in the environment has no such limit, but must fit on a command line. */
enum { MAX_VARIABLE = 32000 };

#define PREFIX "UCC_TL_UCP_"

typedef enum { BY_NAME, BY_ID, BY_ID_WITH_TEAMS } Spelling;

/* In TUNE a shared bound goes to the upper range; in a radix variable, to the lower. */
static void append_range(GString *text, const TableRow *row, guint index, int below_next)
{
    g_autofree char *start = units_format_size(row_rule(row, index)->min_bytes);
    g_autofree char *end = index + 1 < row->rules->len
                               ? units_format_size(row_rule(row, index + 1)->min_bytes - below_next)
                               : g_strdup("inf");
    g_string_append_printf(text, "%s%s-%s", text->len ? "," : "", start, end);
}

/* Adds to `tune` the sizes at which `row` runs `algorithm`, and to `lines` its radix. */
static void write_algorithm(const Library *library, const TableRow *row,
                            const LibraryAlgorithm *algorithm, Spelling spelling, GString *tune,
                            GString *lines)
{
    const LibraryParam *radix = algorithm->params[0];
    g_autoptr(GString) sizes = g_string_new(NULL);
    g_autoptr(GString) radices = g_string_new(NULL);
    for (guint i = 0; i < row->rules->len; i++) {
        const char *spec = row_rule(row, i)->algorithm;
        if (library_algorithm_for(library, row->collective, spec) != algorithm)
            continue;
        append_range(sizes, row, i, 0);
        if (radix && !radix->per_job) {
            g_autofree char *value = library_param_text(radix, spec);
            append_range(radices, row, i, 1);
            g_string_append_printf(radices, ":%s", value);
        }
    }
    /* Naming the only algorithm of barrier or gather voids the whole string. */
    if (sizes->len && library_rules_see_size(library, row->collective)) {
        g_string_append_printf(tune, "%s%s:%s:", tune->len ? "#" : "",
                               ucc_collective(row->collective), sizes->str);
        if (spelling == BY_ID_WITH_TEAMS)
            g_string_append_printf(tune, "[%d-%d]:", row->min_ranks, row->max_ranks);
        if (spelling == BY_NAME)
            g_string_append_printf(tune, "@%s", algorithm->name);
        else
            g_string_append_printf(tune, "@%d", algorithm->id);
    }
    if (radix && radices->len)
        g_string_append_printf(lines, PREFIX "%s=%s\n", radix->key, radices->str);
}

static void write_rows(const Library *library, const Table *table, Spelling spelling, GString *tune,
                       GString *lines)
{
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        const LibraryAlgorithm *algorithm = NULL;
        while ((algorithm = library_next_algorithm(library, row->collective, algorithm)))
            write_algorithm(library, row, algorithm, spelling, tune, lines);
    }
}

static char *section_body(const Library *library, const Table *section, Spelling spelling)
{
    g_autoptr(GString) tune = g_string_new(NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    write_rows(library, section, spelling, tune, lines);
    return tune->len ? g_strdup_printf(PREFIX "TUNE=%s\n%s", tune->str, lines->str)
                     : g_strdup(lines->str);
}

static gboolean lines_fit(const char *text)
{
    for (; *text; text += strcspn(text, "\n") + 1) {
        if (strcspn(text, "\n") + 1 >= MAX_LINE)
            return FALSE;
    }
    return TRUE;
}

/* The rule before it takes over the sizes of the narrowest one. */
static void drop_narrowest_rule(Table *section)
{
    TableRow *narrow_row = NULL;
    guint narrow = 0;
    double least = G_MAXDOUBLE;
    for (guint i = 0; i < section->rows->len; i++) {
        TableRow *row = section->rows->pdata[i];
        for (guint j = 1; j < row->rules->len; j++) {
            gint64 end = j + 1 < row->rules->len ? row_rule(row, j + 1)->min_bytes : G_MAXINT64;
            double span = (double)end / (double)row_rule(row, j)->min_bytes;
            if (span < least) {
                least = span;
                narrow_row = row;
                narrow = j;
            }
        }
    }
    /* One rule for each collective always fits. */
    g_assert(narrow_row);
    g_ptr_array_remove_index(narrow_row->rules, narrow);
}

/* The rows that hold at `ranks`. Sets `last` to the rank count up to which that stays so. */
static Table *section_at(const Table *plan, int ranks, int *last)
{
    Table *section = table_new();
    *last = G_MAXINT;
    for (guint i = 0; i < plan->rows->len; i++) {
        const TableRow *row = plan->rows->pdata[i];
        if (row->min_ranks > ranks)
            *last = MIN(*last, row->min_ranks - 1);
        if (row->min_ranks > ranks || row->max_ranks < ranks)
            continue;
        *last = MIN(*last, row->max_ranks);
        TableRow *copy = table_add_row(section, row->collective, row->element_bytes, ranks, ranks);
        for (guint j = 0; j < row->rules->len; j++)
            table_row_add_rule(copy, row_rule(row, j)->min_bytes, row_rule(row, j)->algorithm);
    }
    return section;
}

/* Sets `shortened` if rules had to go. */
static char *fitting_body(const Library *library, Table *section, gboolean *shortened)
{
    for (Spelling spelling = BY_NAME;; spelling = BY_ID) {
        g_autofree char *body = section_body(library, section, spelling);
        if (lines_fit(body))
            return g_steal_pointer(&body);
        if (spelling == BY_ID) {
            drop_narrowest_rule(section);
            *shortened = TRUE;
        }
    }
}

/* TUNE in the environment sees no nodes, so it can only help a file that does not either. */
static void restore_in_environment(const Table *plan, const Library *library, Export *export)
{
    g_autoptr(GString) tune = g_string_new(NULL);
    g_autoptr(GString) radices = g_string_new(NULL);
    write_rows(library, plan, BY_ID_WITH_TEAMS, tune, radices);
    gboolean restores = tune->len <= MAX_VARIABLE && !export->follows_nodes;
    if (restores)
        export_flag(export, "-x " PREFIX "TUNE=", tune->str);
    export_note(export,
                "UCC reads lines of at most %d characters, so the file lacks the narrowest rules%s",
                MAX_LINE, restores ? "; the flags restore their algorithms" : "");
}

/* These variables take one number: a range hangs the job, and in a section they have no effect. */
static void write_job_radices(const Table *plan, const Library *library, Export *export)
{
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < plan->rows->len; i++) {
        const TableRow *row = plan->rows->pdata[i];
        for (guint j = 0; j < row->rules->len; j++) {
            const char *spec = row_rule(row, j)->algorithm;
            gint64 radix = library_shared_value(library, row->collective, spec);
            if (!radix || !g_hash_table_add(written, row->collective))
                continue;
            const char *key = library_algorithm_for(library, row->collective, spec)->params[0]->key;
            g_string_append_printf(export->text, PREFIX "%s=%" G_GINT64_FORMAT "\n", key, radix);
            export_note(export,
                        "%s: the knomial radix holds for the whole job, also where the default "
                        "chooses knomial",
                        row->collective);
        }
    }
}

/* Open MPI hands UCC only these collectives, so its other components keep the rest. */
static void enable_for_plan(const Table *plan, Export *export)
{
    static const char *const typed_by_rank[] = {"allgather", "alltoall", "bcast", "gather", NULL};
    g_autoptr(GPtrArray) collectives = export_collectives(plan);
    if (collectives->len == 0)
        return;
    g_ptr_array_add(collectives, NULL);
    g_autofree char *list = g_strjoinv(",", (GStrv)collectives->pdata);
    export_flag(export, "--mca coll_ucc_enable ", "1");
    export_flag(export, "--mca coll_ucc_priority ", "100");
    export_flag(export, "--mca coll_ucc_cts ", list);
    for (GStrv name = (GStrv)collectives->pdata; *name; name++) {
        if (g_strv_contains(typed_by_rank, *name))
            export_note(export,
                        "%s: UCC HANGS for mixed datatypes with or without the file, if only some "
                        "ranks pass a derived one; for such a program, take %s out of coll_ucc_cts",
                        *name, *name);
    }
}

/* What a section tests besides the team size. No two parts overlap, as UCC would apply both. */
static char *node_tests(const FilePart *part)
{
    if (part->occupancy == OCCUPANCY_SHARED_NODES)
        return g_strdup_printf(" ppn=%d-%d nnodes=%d-%d", part->min_ppn, part->max_ppn,
                               part->min_nodes, part->max_nodes);
    return g_strdup(part->occupancy == OCCUPANCY_ONE_RANK_EACH ? " ppn=1"
                    : part->occupancy == OCCUPANCY_SINGLE_NODE ? " nnodes=1"
                                                               : "");
}

static void write_sections(GString *text, const Library *library, const FilePart *part,
                           gboolean *shortened)
{
    g_autofree char *tests = node_tests(part);
    for (int last = 0; last < G_MAXINT;) {
        int first = last + 1;
        g_autoptr(Table) section = section_at(part->flat, first, &last);
        g_autofree char *body = fitting_body(library, section, shortened);
        if (*body)
            g_string_append_printf(text, "\n[team_size=%d-%d%s]\n%s", first, last, tests, body);
    }
}

void export_ucc(const GPtrArray *parts, const ExportOptions *options, Export *export)
{
    const Library *library = options->library;
    g_autoptr(Table) plan = export_all_rows(parts);
    gboolean shortened = FALSE;
    g_string_append_printf(export->text, "; Settings for %s, written by collsim.\n",
                           library->title);
    /* The line limit holds for comments too. */
    if (strlen(export->scope) < MAX_LINE - strlen("; Tuned for .\n"))
        export_append_scope(export, export->text, "; ", "\n");
    write_job_radices(plan, library, export);
    for (guint i = 0; i < parts->len; i++)
        write_sections(export->text, library, parts->pdata[i], &shortened);
    enable_for_plan(plan, export);
    export_flag(export, "-x UCC_CONFIG_FILE=", options->path);
    if (shortened)
        restore_in_environment(plan, library, export);
    export_note(export, "the file steers tl/ucp only, " PREFIX "TUNE in the environment overrides "
                        "it, and user-defined operations bypass UCC");
}

/* The output of McCalpin's STREAM, in C, in Fortran or on MPI; one run or several. */
#include <string.h>

#include "models/calibration/readers.h"
#include "models/support/error.h"

/* 0 where the run has not said. */
typedef struct {
    double elements, element_bytes, threads, mpi_ranks;
    double copy, add; /* MB/s, which count every array that is read or written */
    gboolean failed;
    int line;
} StreamRun;

/* Leaves `value` as it is unless the pattern's group is a plausible number. */
static gboolean find_number(const char *line, const char *pattern, double *value)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, line, 0, &match))
        return FALSE;
    g_autofree char *text = g_match_info_fetch(match, 1);
    double number = g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL);
    if (number >= 1 && number < 1e15)
        *value = number;
    return TRUE;
}

static gboolean is_heading(const char *line)
{
    return strstr(line, "Function") && strstr(line, "Rate") && strstr(line, "MB/s");
}

gboolean stream_output_detect(char *const *lines)
{
    for (; *lines; lines++)
        if (is_heading(*lines))
            return TRUE;
    return FALSE;
}

static gboolean add_run(Measurements *measurements, const StreamRun *run, const char *path,
                        const RunFacts *facts, GError **error)
{
    if (run->failed) {
        measurements_warn(measurements, "%s:%d: left out, as STREAM failed validation", path,
                          run->line);
        return TRUE;
    }
    double threads = run->threads ? run->threads : (run->mpi_ranks ? 1 : facts->cores);
    double ranks = MAX(run->mpi_ranks, 1);
    double ppn = ranks > 1 ? MIN(ranks, run_facts_ppn(facts, (int)MIN(ranks, G_MAXINT))) : 1;
    if (threads == 0)
        return fail_input(error,
                          "%s:%d: STREAM does not say how many threads ran: write %s:cores=N, with "
                          "1 for a build without OpenMP",
                          path, run->line, path);
    if (ppn == 0)
        return fail_input(error,
                          "%s:%d: STREAM does not say how many ranks a node had: give --ppn N, or "
                          "write %s:ppn=N",
                          path, run->line, path);
    if (run->elements == 0 || run->copy == 0 || threads * ppn > G_MAXINT)
        return fail_input(error, "%s:%d: STREAM's array size or its Copy line is missing", path,
                          run->line);
    double bytes = run->elements * (run->element_bytes ? run->element_bytes : 8) / threads / ranks;
    double per_node = 1e6 * ppn / ranks;
    int cores = (int)(threads * ppn);
    measurements_add_memory(measurements,
                            (MeasuredMemory){MEMORY_COPY, cores, bytes, run->copy / 2 * per_node});
    if (run->add > 0)
        measurements_add_memory(
            measurements, (MeasuredMemory){MEMORY_REDUCE, cores, bytes, run->add / 3 * per_node});
    return TRUE;
}

/* FALSE if the line says nothing about how a run was set up. */
static gboolean read_setting(const char *line, StreamRun *run)
{
    return find_number(line, "Array size\\s*=\\s*(\\d+)", &run->elements) ||
           find_number(line, "(\\d+) bytes per (?:array element|DOUBLE)", &run->element_bytes) ||
           find_number(line, "Number of Threads[^=]*=\\s*(\\d+)", &run->threads) ||
           find_number(line, "across (\\d+) MPI ranks", &run->mpi_ranks);
}

gboolean stream_output_read(Measurements *measurements, char *const *lines, const char *path,
                            const RunFacts *facts, GError **error)
{
    StreamRun run = {0};
    for (int i = 0; lines[i]; i++) {
        StreamRun next = {0};
        if (run.line && (read_setting(lines[i], &next) || is_heading(lines[i]))) {
            if (!add_run(measurements, &run, path, facts, error))
                return FALSE;
            run = (StreamRun){0};
        }
        if (is_heading(lines[i]))
            run.line = i + 1;
        else if (!run.line)
            read_setting(lines[i], &run);
        else if (!find_number(lines[i], "\\bCopy:\\s*(\\d+[.,]?\\d*)", &run.copy) &&
                 !find_number(lines[i], "\\bAdd:\\s*(\\d+[.,]?\\d*)", &run.add))
            run.failed |= strstr(lines[i], "Failed Validation") != NULL;
    }
    return !run.line || add_run(measurements, &run, path, facts, error);
}

#include "models/calibration/launch_line.h"

#include <stdlib.h>
#include <string.h>

#define NUMBER "([1-9]\\d{0,6})(?=\\s)"

/* A launcher, its options, and the benchmark. */
#define COMMAND                                                                                    \
    "\\b(mpirun|mpiexec|orterun|prterun|srun|aprun|ibrun)[\\w.]*(\\s(?:.*?[\\s/])?)osu_(\\w+)"     \
    "(?:\\s|$)"

/* The first group of `pattern`; 0 if it does not match. */
static int number_in(const char *options, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *digits =
        g_regex_match(regex, options, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return digits ? (int)strtol(digits, NULL, 10) : 0;
}

gboolean launch_line_read(const char *text, int line, LaunchLine *launch)
{
    if (!strstr(text, "osu_"))
        return FALSE;
    g_autoptr(GRegex) command = g_regex_new(COMMAND, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(command, text, 0, &match))
        return FALSE;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    *launch = (LaunchLine){line, g_intern_string(parts[3]), 0, 0};
    /* After a colon come more programs, with ranks of their own. */
    if (strstr(text, " : "))
        return TRUE;
    launch->ranks = number_in(parts[2], "\\s--?(?:n|np|ntasks)[\\s=]*" NUMBER);
    launch->ppn = number_in(parts[2], "\\s--?(?:ppn|npernode|n?tasks-per-node)[\\s=]+" NUMBER);
    if (!launch->ppn)
        launch->ppn = number_in(parts[2], "\\bppr:([1-9]\\d{0,6}):node");
    return TRUE;
}

/* Only a warning: the line may be a comment, or echo the run before. */
void launch_line_check(const LaunchLine *launch, const char *path, const RunFacts *facts,
                       Measurements *measurements)
{
    if (launch->ranks && facts->ranks && launch->ranks != facts->ranks)
        measurements_warn_once(measurements,
                               "%s:%d: this command starts %d ranks, but the run below it is read "
                               "with the %d that were given",
                               path, launch->line, launch->ranks, facts->ranks);
    int told = run_facts_ppn(facts, facts->ranks);
    if (launch->ppn && told && MIN(launch->ppn, facts->ranks) != MIN(told, facts->ranks))
        measurements_warn_once(measurements,
                               "%s:%d: this command starts %d ranks a node, but the run below it "
                               "is read with the %d that were given",
                               path, launch->line, launch->ppn, told);
}

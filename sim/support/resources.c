#include "sim/support/resources.h"

#include <string.h>
#include <sys/resource.h>

/* The number after `label` in a kernel file, times `unit`; G_MAXINT64 if there is none. */
static gint64 read_figure(const char *path, const char *label, gint64 unit)
{
    g_autofree char *text = NULL;
    const char *at = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    gint64 figure = at ? g_ascii_strtoll(at + strlen(label), NULL, 10) : 0;
    return figure > 0 ? figure * unit : G_MAXINT64;
}

gint64 resources_memory(void)
{
    gint64 free_bytes = read_figure("/proc/meminfo", "MemAvailable:", 1024);
    gint64 group_limit = read_figure("/sys/fs/cgroup/memory.max", "", 1);
    return MIN(free_bytes, group_limit);
}

gint64 resources_process_memory(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    rlim_t shared = resources_memory();
    return (gint64)MIN(limit.rlim_cur, shared);
}

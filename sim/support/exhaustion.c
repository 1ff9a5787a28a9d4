#include "sim/support/exhaustion.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "models/support/error.h"

#define RAN_OUT "ran out of memory"
#define LAST_WORDS "collsim: " RAN_OUT

static const rlim_t whole_address_space = (rlim_t)1 << 47;

static rlim_t limit_of(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? MIN(limit.rlim_cur, whole_address_space)
                                            : whole_address_space;
}

gint64 exhaustion_address_space(void)
{
    return (gint64)MIN(limit_of(RLIMIT_AS), limit_of(RLIMIT_DATA));
}

void exhaustion_exit(void)
{
    static const char message[] = LAST_WORDS "\n";
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(COLLSIM_ERROR_SIMULATION);
}

void *exhaustion_check(void *block, size_t size)
{
    if (!block && size > 0 && size <= EXHAUSTION_MOST_BYTES)
        exhaustion_exit();
    errno = 0;
    return block;
}

void exhaustion_check_crash(void)
{
    if (errno == ENOMEM && exhaustion_address_space() < (gint64)whole_address_space)
        exhaustion_exit();
}

static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message,
                          gpointer data)
{
    if (strstr(message, "failed to allocate"))
        exhaustion_exit();
    g_log_default_handler(domain, level, message, data);
}

void exhaustion_watch(void)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      on_glib_error, NULL);
}

/* Our own words, and those of GLib, C++, SimGrid and the dynamic linker. */
gboolean exhaustion_shows_in(const char *log)
{
    return g_regex_match_simple(LAST_WORDS "|failed to allocate \\d+|\\*\\*\\*MEMORY-ERROR|"
                                           "std::bad_alloc|allocation of \\d+ bytes failed|"
                                           "Failed to (allocate|protect) stack|"
                                           "failed to map segment",
                                log, 0, 0);
}

char *exhaustion_describe(void)
{
    gint64 limit = exhaustion_address_space();
    if (limit == (gint64)whole_address_space)
        return g_strdup(RAN_OUT "; use fewer ranks or a smaller size");
    return g_strdup_printf(RAN_OUT " under `ulimit -%c %" G_GINT64_FORMAT
                                   "`; raise that, or use fewer ranks or a smaller size",
                           limit == (gint64)limit_of(RLIMIT_AS) ? 'v' : 'd', limit / 1024);
}

gboolean exhaustion_is_described(const char *text)
{
    return g_str_has_prefix(text, RAN_OUT);
}

#include "sim/support/note.h"

#include <stdio.h>
#include <unistd.h>

enum { REDRAW_MICROSECONDS = 100000, SECONDS_BETWEEN_LINES = 60 };

static gboolean progress_shown;
static char *progress_context;
static GString *held;

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    note_progress_clear();
    if (held)
        g_string_append_printf(held, "%s\n", text);
    else
        fprintf(stderr, "%s\n", text);
}

void note_once(const char *format, ...)
{
    static GHashTable *said;
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!said)
        said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (g_hash_table_add(said, text))
        note("%s", text);
}

void note_hold(void)
{
    held = g_string_new(NULL);
}

void note_release(gboolean print)
{
    g_autoptr(GString) notes = g_steal_pointer(&held);
    if (notes && print)
        fputs(notes->str, stderr);
}

void note_progress(const char *activity, guint done, guint total)
{
    static gint64 started, last_drawn;
    gint64 now = g_get_monotonic_time();
    if (!started)
        started = last_drawn = now;
    gboolean is_terminal = isatty(STDERR_FILENO);
    if (now - last_drawn <
        (is_terminal ? REDRAW_MICROSECONDS : (gint64)SECONDS_BETWEEN_LINES * G_USEC_PER_SEC))
        return;
    last_drawn = now;
    int seconds = (int)((now - started) / G_USEC_PER_SEC);
    fprintf(stderr, "%s%d:%02d %s%s: %u of %u%s",
            is_terminal ? "\r\033[K" : "progress: ", seconds / 60, seconds % 60,
            progress_context ? progress_context : "", activity, done, total,
            is_terminal ? "" : "\n");
    progress_shown = is_terminal;
}

void note_progress_context(const char *text)
{
    g_free(progress_context);
    progress_context = text ? g_strconcat(text, ", ", NULL) : NULL;
}

void note_progress_clear(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = FALSE;
}

#include "sim/timeline/chrome_trace.h"

#include "models/support/files.h"
#include "models/support/json.h"
#include "sim/timeline/critical_path.h"

/* Ranks are the threads of one process; the critical path has a process to itself. */
enum { RANKS_PROCESS, PATH_PROCESS };

static const char *const span_names[N_SPAN_KINDS] = {
    [SPAN_SEND] = "send",     [SPAN_RECEIVE] = "receive", [SPAN_WAIT] = "wait",
    [SPAN_REDUCE] = "reduce", [SPAN_COPY] = "copy",       [SPAN_LATE] = "late"};

/* Perfetto keeps nanoseconds, converts a start and a length separately, and drops a slice that then
 * crosses its neighbour. So both ends are rounded here. */
static gint64 nanoseconds(gint64 picoseconds)
{
    return (picoseconds + 500) / 1000;
}

/* In microseconds. The extra picosecond keeps a reader that truncates from losing a nanosecond. */
static void append_instant(GString *text, gint64 picoseconds)
{
    gint64 time = nanoseconds(picoseconds);
    g_string_append_printf(text, ",\"ts\":%" G_GINT64_FORMAT ".%03d001", time / 1000,
                           (int)(time % 1000));
}

static void append_length(GString *text, gint64 start, gint64 end)
{
    gint64 length = nanoseconds(end) - nanoseconds(start);
    g_string_append_printf(text, ",\"dur\":%" G_GINT64_FORMAT ".%03d", length / 1000,
                           (int)(length % 1000));
}

static void open_event(GString *text, char phase, int process, int thread)
{
    g_string_append_printf(text, "%s{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d", text->len ? ",\n" : "",
                           phase, process, thread);
}

static void append_names(GString *text, int ranks)
{
    for (int process = RANKS_PROCESS; process <= PATH_PROCESS; process++) {
        open_event(text, 'M', process, 0);
        g_string_append_printf(text, ",\"name\":\"process_name\",\"args\":{\"name\":\"%s\"}}",
                               process == RANKS_PROCESS ? "ranks" : "critical path");
    }
    for (int rank = 0; rank < ranks; rank++) {
        open_event(text, 'M', RANKS_PROCESS, rank);
        g_string_append_printf(text, ",\"name\":\"thread_name\",\"args\":{\"name\":\"rank %d\"}}",
                               rank);
    }
}

/* Leaves the event's arguments open. */
static void open_slice(GString *text, int process, int thread, const char *category, gint64 start,
                       gint64 end)
{
    open_event(text, 'X', process, thread);
    append_instant(text, start);
    append_length(text, start, end);
    g_string_append_printf(text, ",\"cat\":\"%s\",\"name\":\"%s\",\"args\":{",
                           process == PATH_PROCESS ? "path" : category, category);
}

static void append_span(GString *text, const Timeline *timeline, int index, gboolean critical)
{
    const TimelineSpan *span = timeline_span(timeline, index);
    open_slice(text, RANKS_PROCESS, span->rank, span_names[span->kind], span->start, span->end);
    g_string_append_printf(text, "\"bytes\":%" G_GINT64_FORMAT, span->bytes);
    if (span->message != TIMELINE_NONE) {
        const TimelineMessage *message = timeline_message(timeline, span->message);
        g_string_append_printf(text, ",\"from\":%d,\"to\":%d", message->source,
                               message->destination);
    }
    g_string_append(text, critical ? ",\"critical\":true}}" : "}}");
}

/* Perfetto draws an arrow only between slices, so each end gets one of no length. */
static void append_arrow(GString *text, const Timeline *timeline, int index, gboolean critical)
{
    const TimelineMessage *message = timeline_message(timeline, index);
    if (message->arrived < message->sent || message->arrived == G_MAXINT64)
        return;
    for (int arrival = 0; arrival <= 1; arrival++) {
        int rank = arrival ? message->destination : message->source;
        gint64 time = arrival ? message->arrived : message->sent;
        open_slice(text, RANKS_PROCESS, rank, arrival ? "arrival" : "departure", time, time);
        g_string_append_printf(text, "\"bytes\":%" G_GINT64_FORMAT "}}", message->bytes);
        open_event(text, arrival ? 'f' : 's', RANKS_PROCESS, rank);
        append_instant(text, time);
        g_string_append_printf(text, ",\"cat\":\"%s\",\"name\":\"message\",\"id\":%d%s}",
                               critical ? "critical" : "message", index,
                               arrival ? ",\"bp\":\"e\"" : "");
    }
}

static void append_step(GString *text, const Timeline *timeline, const PathStep *step)
{
    if (step->span != TIMELINE_NONE) {
        const TimelineSpan *span = timeline_span(timeline, step->span);
        open_slice(text, PATH_PROCESS, 0, span_names[span->kind], step->start, step->end);
        g_string_append_printf(text, "\"rank\":%d}}", span->rank);
    } else {
        const TimelineMessage *message = timeline_message(timeline, step->message);
        open_slice(text, PATH_PROCESS, 0, "message", step->start, step->end);
        g_string_append_printf(text, "\"from\":%d,\"to\":%d}}", message->source,
                               message->destination);
    }
}

char *chrome_trace_events(const Timeline *timeline, const GArray *path)
{
    if (timeline->messages->len > CHROME_TRACE_MAX_MESSAGES)
        return NULL;
    GString *text = g_string_new(NULL);
    g_autofree gboolean *critical_span = g_new0(gboolean, timeline->spans->len + 1);
    g_autofree gboolean *critical_message = g_new0(gboolean, timeline->messages->len + 1);
    append_names(text, timeline->ranks);
    for (guint i = 0; i < path->len; i++) {
        const PathStep *step = &g_array_index(path, PathStep, i);
        if (step->span != TIMELINE_NONE)
            critical_span[step->span] = TRUE;
        else
            critical_message[step->message] = TRUE;
        append_step(text, timeline, step);
    }
    for (int i = 0; i < (int)timeline->spans->len; i++)
        append_span(text, timeline, i, critical_span[i]);
    for (int i = 0; i < (int)timeline->messages->len; i++)
        append_arrow(text, timeline, i, critical_message[i]);
    return g_string_free(text, FALSE);
}

gboolean chrome_trace_write(const char *path, const char *events, JsonObject *about, GError **error)
{
    g_autofree char *description = json_object_to_text(about, FALSE);
    g_autofree char *text = g_strconcat("{\"displayTimeUnit\":\"ns\",\"otherData\":", description,
                                        ",\"traceEvents\":[\n", events, "\n]}\n", NULL);
    return files_write(path, text, -1, error);
}

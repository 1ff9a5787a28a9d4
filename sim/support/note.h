/* Progress and notes, on standard error. */
#pragma once

#include <glib.h>

void note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* For what several steps of a command may each come upon. */
void note_once(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Keeps notes back until note_release(), which prints or drops them. */
void note_hold(void);
void note_release(gboolean print);

/* On a terminal, one line that rewrites itself. A log gets a line each minute. */
void note_progress(const char *activity, guint done, guint total);
void note_progress_clear(void);

/* Shown before the activity until set to NULL. */
void note_progress_context(const char *text);

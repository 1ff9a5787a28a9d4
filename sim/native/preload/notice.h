/* Speaking to the user from inside their program. */
#pragma once

/* One line on standard error. */
void preload_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Ends the job if an allocation failed: this rank could no longer choose as the others do. */
void *preload_need(void *allocated) __attribute__((returns_nonnull));

/* Memory and MPI objects that a rank has lost. What its globals and attributes still lead to is a
 * cache for later calls. */
#pragma once

void leaks_begin(void);

/* The observer's `account`. */
void leaks_account(const void *handle, const char *what, const void *site);

/* Once all ranks have returned. */
void leaks_check(void);

/* One worker process, seen from the parent. */
#pragma once

#include <json-glib/json-glib.h>

typedef struct {
    GPid pid;
    int input, output, log;
    GString *partial_line;
} Process;

Process *process_start(char **argv, GError **error);

/* Ends the process and its children. */
void process_free(Process *process);

/* If the process is gone, the next process_receive() says so. */
void process_send(Process *process, const char *line);

/* Reads once from `output`; NULL if that did not complete a reply. If the process has ended, `pid`
 * becomes 0 and the reply is {"died": how, "killed": whether from outside}. */
JsonObject *process_receive(Process *process);

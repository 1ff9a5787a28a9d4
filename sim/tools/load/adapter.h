/* The C text that connects a user's function to a CollCall. It has two parts, so that none of
 * collsim's names meets the user's. */
#pragma once

#include "sim/case/case.h"

/* To follow the user's file, where it sees a static function and the type of its count. */
void adapter_append_inner(GString *text, CollCollective collective, const char *function);

/* To be compiled on its own: exports the LoadedFunction of sim/engines/invocation/invocation.h. */
void adapter_append_outer(GString *text, CollCollective collective, const char *function);

/* "int f(const void *sendbuf, ...)", for messages. */
char *adapter_signature(CollCollective collective, const char *function);

/* The C text that connects a user's function to the arguments of a call. It has two parts, so that
 * none of collsim's names meets the user's. */
#pragma once

#include "sim/tools/load/sources.h"

/* To follow the user's file, where it sees a static function and the type of its count. `callee` is
 * the function with its namespaces. A parameter goes to the file's variable of its name, or else
 * follows the communicator. */
void adapter_append_inner(GString *text, const CollAlgorithm *function, const Source *source,
                          const char *callee);

/* To be compiled on its own: exports the LoadedFunction of sim/engines/invocation/invocation.h. */
void adapter_append_outer(GString *text, const CollAlgorithm *function);

/* "int f(const void *sendbuf, ...)", for messages. */
char *adapter_signature(const CollAlgorithm *function, const Source *source);

/* What a loaded function says of itself: its parameters and its restrictions. */
#pragma once

#include "sim/case/case.h"

typedef struct {
    CollParam params[COLL_MAX_PARAMS]; /* with interned texts */
    int n_params;
    unsigned needs;
} Declaration;

/* Adds "needs power-of-two, commutative" or "parameter radix = 4 in 2..16". */
gboolean declaration_read(Declaration *declaration, const char *clause, GError **error);

/* Makes it known to this process, as that of `function`. */
void declaration_register(CollCollective collective, const char *function,
                          const Declaration *declaration);

/* The name in "space::function:radix=4". */
char *loaded_function_of(const char *algorithm);
gboolean loaded_has_settings(const char *algorithm);

/* The descriptor of a registered function, or NULL. It has only a name and parameters. */
const CollAlgorithm *loaded_descriptor(const char *algorithm);

/* The values that `algorithm` gives the parameters of `descriptor`. */
CollChoice *loaded_parse(const CollAlgorithm *descriptor, const char *algorithm, GError **error);

/* A bit for each restriction that would rule the case out, and the word for one of those bits. */
unsigned declaration_unmet(const Case *call);
const char *declaration_word(int bit);

/* NULL if the case's function may run it, else the text of what it needs. */
const char *loaded_unmet(const Case *call);

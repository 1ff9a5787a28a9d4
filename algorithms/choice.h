/* Choosing the parameters of an algorithm that is not in the catalogue. */
#pragma once

#include "algorithms/catalog.h"

/* As coll_choice_parse(). `settings` is what follows the name, such as ":radix=4". */
CollChoice *coll_choice_parse_settings(const CollAlgorithm *algorithm, const char *settings,
                                       char message[COLL_MESSAGE_SIZE]);

/* MPICH's own selection tree. A tuning file replaces it whole, so an export starts from the tree of
 * the user's installation. */
#pragma once

#include "models/library/export/export.h"

/* `place` is a complete tree in JSON, MPICH's shared library or its installation prefix. NULL looks
 * in LD_LIBRARY_PATH and beside each mpichversion in PATH. Notes where the tree came from. */
JsonObject *mpich_tree_find(const Library *library, const char *place, Export *export,
                            GError **error);

/* The tree of the device layer, from the same places; after a JSON file, from those that NULL
 * stands for. NULL if there is no library to take it from. */
JsonObject *mpich_device_tree_find(const Library *library, const char *place);

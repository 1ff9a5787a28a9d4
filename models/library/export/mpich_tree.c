#include "models/library/export/mpich_tree.h"

#include <glob.h>
#include <string.h>

#include "models/library/export/writer.h"
#include "models/library/facts/mpich_keys.h"
#include "models/support/error.h"
#include "models/support/json.h"

/* The two trees differ in this leaf alone, and each version rejects the other's. */
#define OLD_BARRIER "\"algorithm=MPIR_Barrier_intra_dissemination\":{}"
#define NEW_BARRIER "\"algorithm=MPIR_Barrier_intra_k_dissemination\":{\"k=2\":{}}"

enum { OLD_VERSION = 40, TREE_COLLECTIVES = 44 };

/* A library holds its trees as strings. Only the main one names non-blocking algorithms. */
#define MAIN_MARK "\"algorithm=MPIR_Ibcast"
#define DEVICE_MARK "\"composition=MPIDI_Bcast"

static char *tree_text(const char *bytes, gsize length, const char *mark)
{
    const char *end = bytes + length;
    for (const char *at = bytes; (at = memmem(at, end - at, mark, strlen(mark))); at++) {
        const char *start = memrchr(bytes, '\0', at - bytes);
        start = start ? start + 1 : bytes;
        const char *brace = memchr(start, '{', at - start);
        if (brace)
            return g_strndup(brace, strnlen(brace, end - brace));
    }
    return NULL;
}

/* A library knows the name of each algorithm that it has; a JSON file shows only its barrier. */
static gboolean is_of_version(const Library *library, const char *bytes, gsize length,
                              const char *text)
{
    if ((library->version == OLD_VERSION) != !!strstr(text, "Barrier_intra_dissemination"))
        return FALSE;
    gboolean is_binary = memchr(bytes, '\0', length) != NULL;
    const LibraryAlgorithm *algorithm = NULL;
    while (is_binary && (algorithm = library_next_algorithm(library, NULL, algorithm))) {
        g_autofree char *key = mpich_leaf_key(algorithm->collective, algorithm->name);
        if (algorithm->since && !memmem(bytes, length, key, strlen(key)))
            return FALSE;
    }
    return TRUE;
}

/* NULL, with or without an error, unless `path` holds the tree of `library`. */
static char *read_tree(const Library *library, const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    gsize length = file ? g_mapped_file_get_length(file) : 0;
    const char *bytes = length ? g_mapped_file_get_contents(file) : NULL;
    g_autofree char *text = bytes ? tree_text(bytes, length, MAIN_MARK) : NULL;
    if (!file)
        fail_input(error, "cannot read %s", path);
    else if (!text)
        fail_input(error, "%s holds no complete MPICH selection tree", path);
    else if (!is_of_version(library, bytes, length, text))
        fail_input(error, "%s is not from %s, and versions reject each other's trees", path,
                   library->title);
    else
        return g_steal_pointer(&text);
    return NULL;
}

static void add_libraries(GPtrArray *paths, const char *folder, const char *below)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (const char *c = folder; *c; c++)
        g_string_append_printf(pattern, "%s%c", strchr("*?[]{},\\", *c) ? "\\" : "", *c);
    g_string_append_printf(pattern, "/%s{libmpich,libmpi}.so{,.[0-9][0-9]}", below);
    glob_t found = {0};
    if (glob(pattern->str, GLOB_BRACE, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++)
            g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
    }
    globfree(&found);
}

static GPtrArray *places_to_look(const char *place)
{
    const char *below_prefix = "{,lib/,lib64/,lib/*-linux-gnu/}";
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    if (place && g_file_test(place, G_FILE_TEST_IS_DIR))
        add_libraries(paths, place, below_prefix);
    else if (place)
        g_ptr_array_add(paths, g_strdup(place));
    if (place)
        return paths;
    const char *library_path = g_getenv("LD_LIBRARY_PATH"), *program_path = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(library_path ? library_path : "", ":", -1);
    for (char **folder = folders; *folder; folder++)
        add_libraries(paths, *folder, "");
    g_auto(GStrv) programs = g_strsplit(program_path ? program_path : "", ":", -1);
    for (char **folder = programs; *folder; folder++) {
        g_autofree char *program = g_build_filename(*folder, "mpichversion", NULL);
        g_autofree char *real = realpath(program, NULL);
        g_autofree char *prefix = real ? g_canonicalize_filename("../..", real) : NULL;
        if (prefix)
            add_libraries(paths, prefix, below_prefix);
    }
    return paths;
}

/* Sets `error` to the last reason against a path, if there was any. */
static char *first_tree(const Library *library, const GPtrArray *paths, const char **path,
                        GError **error)
{
    char *text = NULL;
    for (guint i = 0; !text && i < paths->len; i++) {
        *path = paths->pdata[i];
        g_clear_error(error);
        text = read_tree(library, *path, error);
    }
    return text;
}

static char *tree_from_old_version(const GPtrArray *paths, const char **path)
{
    g_autofree char *old = first_tree(library_find("mpich-4.0"), paths, path, NULL);
    g_autoptr(GString) text = g_string_new(old);
    if (g_string_replace(text, OLD_BARRIER, NEW_BARRIER, 0) == 0)
        return NULL;
    return g_string_free(g_steal_pointer(&text), FALSE);
}

static JsonObject *parse_tree(const char *text, const char *path, GError **error)
{
    g_autoptr(JsonNode) root = json_parse_text(text, path, error);
    if (!root)
        return NULL;
    if (json_object_get_size(json_node_get_object(root)) >= TREE_COLLECTIVES)
        return json_node_dup_object(root);
    fail_input(error, "%s is a partial tree; MPICH needs all %d collectives", path,
               TREE_COLLECTIVES);
    return NULL;
}

JsonObject *mpich_tree_find(const Library *library, const char *place, Export *export,
                            GError **error)
{
    g_autoptr(GPtrArray) paths = places_to_look(place);
    g_autoptr(GError) reason = NULL;
    const char *path = NULL;
    g_autofree char *text = first_tree(library, paths, &path, &reason);
    if (text) {
        export_note(export, "what the table does not decide follows MPICH's own tree, from %s",
                    path);
    } else if (!place && (text = tree_from_old_version(paths, &path))) {
        export_note(export,
                    "found no %s, so the base tree is MPICH 4.0's from %s with the newer barrier, "
                    "which makes it 5.0.2's; --mpich names your own",
                    library->title, path);
    } else if (place && reason) {
        g_propagate_error(error, g_steal_pointer(&reason));
        return NULL;
    } else {
        fail_input(error,
                   "found no %s %s%s; its file must be a complete tree, so name the installation "
                   "prefix, its libmpi.so or its tree in JSON with --mpich",
                   library->title, place ? "in " : "through PATH or LD_LIBRARY_PATH",
                   place ? place : "");
        return NULL;
    }
    return parse_tree(text, path, error);
}

static JsonObject *device_tree_in(const Library *library, const char *place)
{
    g_autoptr(GPtrArray) paths = places_to_look(place);
    const char *path = NULL;
    g_autofree char *main_tree = first_tree(library, paths, &path, NULL);
    g_autoptr(GMappedFile) file = main_tree ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autofree char *text = file ? tree_text(g_mapped_file_get_contents(file),
                                             g_mapped_file_get_length(file), DEVICE_MARK)
                                 : NULL;
    g_autoptr(JsonNode) root = text ? json_parse_text(text, path, NULL) : NULL;
    return root ? json_node_dup_object(root) : NULL;
}

JsonObject *mpich_device_tree_find(const Library *library, const char *place)
{
    JsonObject *tree = device_tree_in(library, place);
    if (!tree && place)
        tree = device_tree_in(library, NULL);
    if (tree || library->version == OLD_VERSION)
        return tree;
    /* Later versions use these two names for other compositions. A collective that the device's
     * tree leaves out goes to the main one, as it does by default. */
    tree = device_tree_in(library_find("mpich-4.0"), NULL);
    if (tree) {
        json_object_remove_member(tree, "collective=allgather");
        json_object_remove_member(tree, "collective=alltoall");
    }
    return tree;
}

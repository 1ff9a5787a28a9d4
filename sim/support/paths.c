#include "sim/support/paths.h"

#include <errno.h>
#include <string.h>

#include "models/support/error.h"
#include "sim/support/names.h"

/* The build tree has the layout of an installation, so one rule finds the files in both:
 * collsim and its helpers share a folder, and `data` beside them leads to what ships with them. */
char *paths_program(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self);
    return g_build_filename(folder, name, NULL);
}

char *paths_data(const char *relative)
{
    g_autofree char *data = paths_program("data");
    return g_build_filename(data, relative, NULL);
}

char *paths_cache(const char *relative, GError **error)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "collsim", relative, NULL);
    if (g_mkdir_with_parents(folder, 0700) != 0) {
        fail_input(error, "cannot make the cache folder %s: %s", folder, g_strerror(errno));
        return NULL;
    }
    return g_steal_pointer(&folder);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *without_extension(const char *name)
{
    return g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".xml") ? 4 : 0));
}

char *paths_platform(const char *name, GError **error)
{
    if (strchr(name, '/') ||
        (g_file_test(name, G_FILE_TEST_EXISTS) && !g_file_test(name, G_FILE_TEST_IS_DIR)))
        return g_strdup(name);

    g_autofree char *folder = paths_data("platforms");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *file; listing && (file = g_dir_read_name(listing));)
        if (g_str_has_suffix(file, ".xml"))
            g_ptr_array_add(names, without_extension(file));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);

    g_autofree char *stem = without_extension(name);
    int found = names_find("bundled platform", stem, (const char **)names->pdata, error);
    if (found < 0) {
        g_prefix_error(error, "no such file as %s, and ", name);
        return NULL;
    }
    return g_strdup_printf("%s/%s.xml", folder, (char *)names->pdata[found]);
}

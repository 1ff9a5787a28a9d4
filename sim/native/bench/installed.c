#include "sim/native/bench/installed.h"

#include <string.h>

#include "models/support/error.h"

enum { DESCRIPTION_SIZE = 8192 };

typedef struct {
    int index, value;
} Setting;

const char *installed_title(void)
{
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    version[strcspn(version, ",\n")] = '\0';
    g_autoptr(GRegex) filler =
        g_regex_new("\\s+(Version\\s*:\\s*|v(?=\\d))?", G_REGEX_RAW, 0, NULL);
    g_autofree char *title = g_regex_replace_literal(filler, version, -1, 0, " ", 0, NULL);
    return g_intern_string(g_strstrip(title));
}

const Library *installed_library(void)
{
    return library_find(installed_title());
}

void installed_prepare(void)
{
    g_setenv(FORCED_OPEN_MPI_SWITCH, "1", TRUE);
    int provided;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
}

/* MPICH numbers a variable's words as its description lists them, each before a dash. */
static int number_of_word(int index, const char *word)
{
    char description[DESCRIPTION_SIZE] = "";
    int length = sizeof(description), no_name = 0, unused;
    MPI_Datatype type;
    MPI_T_enum words;
    MPI_T_cvar_get_info(index, NULL, &no_name, &unused, &type, &words, description, &length,
                        &unused, &unused);
    g_auto(GStrv) entries = g_strsplit(description, " - ", -1);
    for (int i = 0; entries[i] && entries[i + 1]; i++) {
        const char *entry = g_strchomp(entries[i]);
        size_t before = strlen(entry) - strlen(word);
        if (g_str_has_suffix(entry, word) && before > 0 && entry[before - 1] != '_')
            return i;
    }
    return -1;
}

static gboolean find_setting(const char *text, Setting *setting)
{
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (MPI_T_cvar_get_index(sides[0], &setting->index) != MPI_SUCCESS)
        return FALSE;
    setting->value = g_ascii_isdigit(*sides[1]) ? (int)g_ascii_strtoll(sides[1], NULL, 10)
                                                : number_of_word(setting->index, sides[1]);
    return setting->value >= 0;
}

/* Leaves the variable's earlier value in `setting`. */
static gboolean swap_value(Setting *setting)
{
    MPI_T_cvar_handle handle;
    int count, wanted = setting->value;
    if (MPI_T_cvar_handle_alloc(setting->index, NULL, &handle, &count) != MPI_SUCCESS)
        return FALSE;
    gboolean written = MPI_T_cvar_read(handle, &setting->value) == MPI_SUCCESS &&
                       MPI_T_cvar_write(handle, &wanted) == MPI_SUCCESS;
    MPI_T_cvar_handle_free(&handle);
    return written;
}

static gboolean has_rules_file(void)
{
    MPI_T_cvar_handle handle;
    int index, length;
    if (MPI_T_cvar_get_index("coll_tuned_dynamic_rules_filename", &index) != MPI_SUCCESS ||
        MPI_T_cvar_handle_alloc(index, NULL, &handle, &length) != MPI_SUCCESS)
        return FALSE;
    g_autofree char *path = g_malloc0(length + 1);
    MPI_T_cvar_read(handle, path);
    MPI_T_cvar_handle_free(&handle);
    return *path != '\0';
}

gboolean installed_can_force(const Forced *forced, GError **error)
{
    const Library *own = installed_library(), *named = forced->library;
    if (!own || own->family != named->family || own->version != named->version)
        return fail_input(error, "the row is for %s, but this program runs on %s", named->title,
                          installed_title());
    if (!forced->algorithm)
        return TRUE;
    if (own->family == LIBRARY_MPICH && forced->algorithm->params[0])
        return fail_input(error, "the parameters of MPICH's %s cannot be forced",
                          forced->algorithm->name);
    if (has_rules_file())
        return fail_input(error, "a rules file is in force, and may overrule a forced algorithm; "
                                 "run without coll_tuned_dynamic_rules_filename");
    g_auto(GStrv) settings = forced_settings(forced);
    for (char **text = settings; *text; text++) {
        Setting setting;
        if (!find_setting(*text, &setting) || !swap_value(&setting) || !swap_value(&setting))
            return fail_input(error, "%s does not take the setting %s", installed_title(), *text);
    }
    return TRUE;
}

GArray *installed_force(const Forced *forced, MPI_Comm *comm)
{
    GArray *earlier = g_array_new(FALSE, FALSE, sizeof(Setting));
    g_auto(GStrv) settings = forced_settings(forced);
    for (char **text = settings; *text; text++) {
        Setting setting;
        if (find_setting(*text, &setting) && swap_value(&setting))
            g_array_append_val(earlier, setting);
    }
    /* Open MPI reads the settings, and picks its components, as it makes a communicator. */
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "ompi_comm_coll_preference", "tuned,^han");
    MPI_Comm plain = *comm;
    MPI_Comm_dup_with_info(plain, info, comm);
    MPI_Comm_free(&plain);
    MPI_Info_free(&info);
    return earlier;
}

void installed_release(GArray *earlier)
{
    for (guint i = 0; i < earlier->len; i++)
        swap_value(&g_array_index(earlier, Setting, i));
    g_array_unref(earlier);
}

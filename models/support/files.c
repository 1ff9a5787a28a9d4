#include "models/support/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "models/support/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* g_file_get_contents() has no limit, and would read an endless device until memory ran out. */
static gboolean read_bounded(const char *path, GString *contents, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    GStatBuf status;
    gboolean too_large = g_stat(path, &status) == 0 && status.st_size > FILES_MAX_BYTES;
    char chunk[1 << 16];
    while (file && !too_large && !feof(file) && !ferror(file)) {
        gsize length = fread(chunk, 1, sizeof chunk, file);
        too_large = contents->len + length >= FILES_MAX_BYTES;
        g_string_append_len(contents, chunk, too_large ? 0 : (gssize)length);
    }
    if (too_large)
        return fail_input(error, "%s is larger than the limit of %d MiB", path,
                          FILES_MAX_BYTES >> 20);
    if (!file || ferror(file))
        return fail_input(error, "cannot read %s: %s", path, g_strerror(errno));
    return TRUE;
}

char *files_read(const char *path, gsize *length, GError **error)
{
    GString *contents = g_string_new(NULL);
    gboolean complete = read_bounded(path, contents, error);
    if (length)
        *length = contents->len;
    return g_string_free(contents, !complete);
}

int files_line_at(const char *text, const char *place)
{
    int line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

char *files_read_text(const char *path, GError **error)
{
    static const char mark[] = "\xEF\xBB\xBF";
    gsize length;
    g_autofree char *bytes = files_read(path, &length, error);
    const char *invalid;
    if (!bytes)
        return NULL;
    if (!g_utf8_validate_len(bytes, length, &invalid)) {
        fail_input(error, "%s:%d: not UTF-8 text; save the file as UTF-8", path,
                   files_line_at(bytes, invalid));
        return NULL;
    }
    return g_str_has_prefix(bytes, mark) ? g_strdup(bytes + strlen(mark)) : g_steal_pointer(&bytes);
}

static gboolean is_device_or_pipe(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

gboolean files_check_writable(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!*path)
        return fail_input(error, "the name of the output file is empty");
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail_input(error, "cannot write %s: it is a folder", path);
    if ((g_access(path, W_OK) != 0 && errno != ENOENT) ||
        (!is_device_or_pipe(path) && g_access(folder, W_OK) != 0))
        return fail_input(error, "cannot write %s: %s", path, g_strerror(errno));
    return TRUE;
}

gboolean files_write(const char *path, const char *contents, gssize length, GError **error)
{
    gsize size = length < 0 ? strlen(contents) : (gsize)length;
    if (!files_check_writable(path, error))
        return FALSE;
    /* Replacing by rename would put a plain file in the place of a device or a link. */
    if (is_device_or_pipe(path)) {
        g_autoptr(FILE) file = fopen(path, "wbe");
        return (file && fwrite(contents, 1, size, file) == size && fflush(file) == 0) ||
               fail_input(error, "cannot write %s: %s", path, g_strerror(errno));
    }
    g_autofree char *target = realpath(path, NULL);
    g_autoptr(GError) cause = NULL;
    /* Ctrl-C waits, or it would leave the temporary file behind. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    GStatBuf old;
    gboolean written = g_file_set_contents_full(
        target ? target : path, contents, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
        g_stat(path, &old) == 0 ? (int)(old.st_mode & 0777) : 0666, &cause);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return written || fail_input(error, "cannot write %s: %s", path, cause->message);
}

#include "sim/tools/calibrate/measured_library.h"

#include <string.h>

#include "models/support/error.h"
#include "sim/case/measured_call.h"
#include "sim/support/note.h"

typedef struct {
    gboolean has_family, has_version;
    LibraryFamily family;
    const Library *release; /* NULL for a version that collsim does not know */
} NamedLibrary;

/* The text is free: it may be all that MPI_Get_library_version() returns. A vendor's name before
 * the family's, as in Cray MPICH, makes it another library. */
static NamedLibrary read_name(const char *text)
{
    static GRegex *start;
    if (!start)
        start = g_regex_new("^(?:(open[-_ ]?mpi|ompi)|(mpich)|ucc)(?![a-z])[\\W_]*"
                            "(?:version[\\W_]*|v)?(\\d+[._]\\d+)?",
                            G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    const Library *exact = library_find(text);
    if (exact)
        return (NamedLibrary){TRUE, TRUE, exact->family, exact};
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(start, text, 0, &match))
        return (NamedLibrary){0};
    g_autofree char *open_mpi = g_match_info_fetch(match, 1), *mpich = g_match_info_fetch(match, 2);
    g_autofree char *version = g_match_info_fetch(match, 3);
    LibraryFamily family = open_mpi && *open_mpi ? LIBRARY_OPEN_MPI
                           : mpich && *mpich     ? LIBRARY_MPICH
                                                 : LIBRARY_UCC;
    static const char *const families[] = {
        [LIBRARY_OPEN_MPI] = "openmpi", [LIBRARY_MPICH] = "mpich", [LIBRARY_UCC] = "ucc"};
    g_autofree char *release = g_strjoin("-", families[family], version, NULL);
    return (NamedLibrary){TRUE, version && *version, family, library_find(release)};
}

const Library *measured_library(const MeasuredCall *measured)
{
    return measured->library ? read_name(measured->library).release : NULL;
}

static gboolean check_name(const MeasuredCall *measured, const char *text, const Library *given,
                           GError **error)
{
    if (!text || !given)
        return TRUE;
    NamedLibrary named = read_name(text);
    gboolean is_kin = named.has_family && named.family == given->family;
    /* UCC runs inside an MPI, which is what a benchmark reports. */
    if (named.has_family && !is_kin && given->family != LIBRARY_UCC) {
        fail_input(error, "this is %s of %s, but --library is %s",
                   g_str_has_prefix(measured->algorithm, TABLE_LIBRARY_DEFAULT) ? "the default"
                                                                                : "an algorithm",
                   text, given->name);
        return measured_call_locate(measured, error);
    }
    if (!is_kin ||
        (named.has_version && (!named.release || named.release->version != given->version)))
        note_once("warning: %s has times of %s, but --library is %s", measured->path, text,
                  given->name);
    return TRUE;
}

gboolean measured_library_check(const MeasuredCall *measured, const Library *given, GError **error)
{
    return check_name(measured, measured->library, given, error);
}

gboolean measured_library_check_for_table(const MeasuredCall *measured, const Library *given,
                                          GError **error)
{
    gboolean has_owner = g_str_has_prefix(measured->algorithm, TABLE_LIBRARY_DEFAULT ":");
    return measured_library_check(measured, given, error) &&
           (!has_owner || check_name(measured, strchr(measured->algorithm, ':') + 1, given, error));
}

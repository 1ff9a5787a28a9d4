#include "sim/tools/check/restrictions.h"

#include "sim/case/declaration.h"

/* Fewer failures may have a restriction in common by chance. */
enum { LEAST_FAILURES = 16 };

/* The one of `candidates` that most of `unmet` hold, if there are enough of those; or -1. */
static int commonest(const GArray *unmet, unsigned candidates)
{
    int best = -1;
    guint most = LEAST_FAILURES - 1;
    for (int need = -1; (need = g_bit_nth_lsf(candidates, need)) >= 0;) {
        guint failures = 0;
        for (guint i = 0; i < unmet->len; i++)
            failures += g_array_index(unmet, unsigned, i) >> need & 1;
        best = failures > most ? need : best;
        most = MAX(most, failures);
    }
    return best;
}

char *restrictions_infer(const Verdict *verdict)
{
    g_autoptr(GArray) of_failures = g_array_new(FALSE, FALSE, sizeof(unsigned));
    unsigned candidates = G_MAXUINT;
    gboolean passes = FALSE;
    for (guint i = 0; i < verdict->judged->len; i++) {
        const JudgedTrial *each = &g_array_index(verdict->judged, JudgedTrial, i);
        /* Much that is wrong does no harm where no data moves. */
        if (verdict_depth(&each->trial) < DEPTH_FULL)
            continue;
        unsigned unmet = declaration_unmet(&each->trial);
        if (each->kinds & ALL_FAULTS) {
            g_array_append_val(of_failures, unmet);
        } else {
            candidates &= ~unmet;
            passes = TRUE;
        }
    }
    GString *words = g_string_new(NULL);
    for (int need; passes && (need = commonest(of_failures, candidates)) >= 0;) {
        g_string_append_printf(words, "%s%s", words->len ? ", " : "", declaration_word(need));
        for (guint i = of_failures->len; i-- > 0;)
            if (g_array_index(of_failures, unsigned, i) >> need & 1)
                g_array_remove_index_fast(of_failures, i);
    }
    return g_string_free(words, words->len == 0);
}

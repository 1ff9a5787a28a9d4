#include "sim/worker/purity.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* What is not known to be harmless counts as a breach. The `__..._chk` and `__isoc` forms are what
 * the C library's headers turn some calls into. */
static const char pure_symbols[] =
    "^(?!P?MPI_File)(P?MPI_\\w+|smpi_MPI_\\w+|collsim_\\w+|__wrap_\\w+|_ITM_\\w+|"
    "__gmon_start__|__cxa_finalize|__stack_chk_(fail|guard)|__assert_fail|__errno_location|"
    "__ctype_\\w+|(__|__isoc\\d+_)?(abort|exit|l{0,2}abs|l{0,2}div|ffsl{0,2}|qsort(_r)?|bsearch|"
    "s?rand(om|_r)?|[dl]rand48|srand48|malloc|calloc|realloc|free|aligned_alloc|posix_memalign|"
    "mem(set|cpy|move|cmp|chr)|bzero|str(n?len|n?cmp|n?cpy|n?cat|n?dup|r?chr|str|tod|tou?ll?)|"
    "ato[ifl]|sscanf|v?(f|s|sn)?printf|f?puts|f?putc|putchar|fwrite|fflush|stdout|stderr|"
    "(log(2|10)?|exp2?|pow|sqrt|cbrt|ceil|floor|l{0,2}round|l{0,2}rint|trunc|fabs|fmod|fmin|fmax|"
    "ldexp|frexp)[fl]?)(_chk)?)$";

static gboolean is_loaded(const char *library)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    return handle && dlclose(handle) == 0;
}

static const char *find_library(const ElfW(Dyn) * entries, size_t count, const char *names)
{
    for (const ElfW(Dyn) *entry = entries; entry < entries + count; entry++)
        if (entry->d_tag == DT_NEEDED && !is_loaded(names + entry->d_un.d_val))
            return names + entry->d_un.d_val;
    return NULL;
}

static const char *find_symbol(const ElfW(Sym) * symbols, size_t count, const char *names)
{
    g_autoptr(GRegex) pure = g_regex_new(pure_symbols, 0, 0, NULL);
    for (const ElfW(Sym) *symbol = symbols; symbol < symbols + count; symbol++)
        if (symbol->st_shndx == SHN_UNDEF && symbol->st_name &&
            !g_regex_match(pure, names + symbol->st_name, 0, NULL))
            return names + symbol->st_name;
    return NULL;
}

char *purity_find_breach(const char *module)
{
    g_autofree char *file = NULL;
    gsize length = 0;
    g_file_get_contents(module, &file, &length, NULL);
    const ElfW(Ehdr) *header = (void *)file;
    if (length < sizeof *header || header->e_shnum == 0 ||
        header->e_shoff + header->e_shnum * sizeof(ElfW(Shdr)) > length)
        return g_strdup("a module that cannot be read");
    const ElfW(Shdr) *sections = (void *)(file + header->e_shoff);
    const char *library = NULL, *symbol = NULL;
    for (const ElfW(Shdr) *each = sections; each < sections + header->e_shnum; each++) {
        const void *entries = file + each->sh_offset;
        if (each->sh_type == SHT_DYNAMIC)
            library = find_library(entries, each->sh_size / sizeof(ElfW(Dyn)),
                                   file + sections[each->sh_link].sh_offset);
        if (each->sh_type == SHT_DYNSYM)
            symbol = find_symbol(entries, each->sh_size / sizeof(ElfW(Sym)),
                                 file + sections[each->sh_link].sh_offset);
    }
    return library || symbol ? g_utf8_make_valid(library ? library : symbol, -1) : NULL;
}

/* Preloaded, gives each host name its own id. UCC tells nodes apart by that, and network namespaces
 * share one. */
#include <stdint.h>
#include <unistd.h>

uint64_t ucc_get_system_id(void);

uint64_t ucc_get_system_id(void)
{
    char name[256] = "";
    uint64_t id = 0;
    gethostname(name, sizeof name - 1);
    for (const char *letter = name; *letter; letter++)
        id = 31 * id + (unsigned char)*letter;
    return id;
}

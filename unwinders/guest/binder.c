/* Guest code: a program that only looks names up in the libraries that are preloaded into it. */
#include "emulated/library/binder_protocol.h"

#include <stddef.h>

void *dlsym(void *handle, const char *name);

/** As the program's, these lie next to the thread pointer. The called library's take their place.
 */
__attribute__((used, aligned(BINDER_TLS_ALIGNMENT))) __thread char truestack_room[BINDER_TLS_SIZE];

#ifdef __x86_64__
__attribute__((force_align_arg_pointer))
#endif
void truestack_start(void)
{
    for (void **word = (void **)BINDER_NAMES; *word; word++)
        *word = dlsym(NULL, *word);
    ((void (*)(void))BINDER_EXIT)();
}

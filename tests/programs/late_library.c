/* Loads libm only once it runs, and calls it. */
#include <dlfcn.h>

int main(void)
{
    void *library = dlopen("libm.so.6", RTLD_LAZY);
    double (*root)(double) = 0;
    *(void **)&root = dlsym(library, "cbrt");
    int result = (int)(root(27) + 0.5);
    dlclose(library);
    return result != 3;
}

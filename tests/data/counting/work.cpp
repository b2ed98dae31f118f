// The time grows with x. It stops the process unless its input was restored.

#ifndef MORE
#define MORE 1
#endif

void work(int* calls, int n, int x) {
    if ((*calls)++ != 0)
        __builtin_trap();
    for (volatile int i = 0; i < n * x * MORE;)
        i = i + 1;
}

// With -DLIBRARY, a library that has parallel regions. Without, a program that knows nothing of
// OpenMP, and loads each library that it is given so that the others cannot see its runtime.
#include <dlfcn.h>
#include <stdio.h>

#ifdef LIBRARY
#include <omp.h>

// A team of the wrong runtime would all have the number 0.
int add_numbers(void) {
  int sum = 0;
#pragma omp parallel num_threads(3)
  {
#pragma omp critical
    sum += omp_get_thread_num();
#pragma omp barrier
  }
  return sum;
}

// The loader's lock is held all the while.
__attribute__((constructor)) static void start(void) {
  add_numbers();
}
#else
int main(int count, char **paths) {
  for (int i = 1; i < count; i++) {
    int (*add_numbers)(void) = dlsym(dlopen(paths[i], RTLD_NOW | RTLD_LOCAL), "add_numbers");
    int sum = 0;
    for (int instance = 0; instance < 10; instance++) sum += add_numbers();
    printf("%d\n", sum);
  }
}
#endif

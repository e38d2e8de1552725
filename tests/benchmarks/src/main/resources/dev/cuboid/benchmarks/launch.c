/* The limit of the launch benchmark: the same launches from C. It needs no CUDA toolkit.
 *
 * Arguments: the driver library, the PTX text, the launches in a batch.
 * For each line of input it runs a batch, and prints how many launches the device has counted.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

typedef int (*Launch)(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                      void*, void**, void**);

static void check(int result, const char* call) {
  if (result != 0) {
    fprintf(stderr, "%s returned %d\n", call, result);
    exit(1);
  }
}

#define CALL(name, parameters, ...) \
  check(((int(*) parameters) dlsym(driver, #name))(__VA_ARGS__), #name)

int main(int argc, char** argv) {
  void* driver = argc == 4 ? dlopen(argv[1], RTLD_NOW) : NULL;
  check(driver == NULL, "dlopen");
  void *context, *module, *function, *counter;
  CALL(cuInit, (unsigned), 0);
  CALL(cuDevicePrimaryCtxRetain, (void**, int), &context, 0);
  CALL(cuCtxSetCurrent, (void*), context);
  CALL(cuModuleLoadData, (void**, const char*), &module, argv[2]);
  CALL(cuModuleGetFunction, (void**, void*, const char*), &function, module, "count");
  CALL(cuMemAlloc_v2, (void**, size_t), &counter, sizeof(int));
  CALL(cuMemsetD32_v2, (void*, unsigned, size_t), counter, 0, 1);

  Launch launch = (Launch) dlsym(driver, "cuLaunchKernel");
  int batch = atoi(argv[3]);
  while (getchar() == '\n') {
    for (int i = 0; i < batch; i++) {
      float unused = 2;
      int step = 1;
      void* arguments[] = {&counter, &counter, &unused, &step};
      check(launch(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL), "cuLaunchKernel");
    }
    int counted;
    CALL(cuMemcpyDtoH_v2, (void*, void*, size_t), &counted, counter, sizeof counted);
    printf("%d\n", counted);
    fflush(stdout);
  }
  return 0;
}

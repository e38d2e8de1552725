/* The limit of the launch benchmark: the same launches from C, a batch for each call from Java.
 * It needs neither a CUDA toolkit nor JNI's header.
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

static void *driver, *function, *counter;

void Java_dev_cuboid_benchmarks_CLaunches_setUp(void* env, void* class, const char* driver_path,
                                                const char* ptx) {
  driver = dlopen(driver_path, RTLD_NOW);
  check(driver == NULL, "dlopen");
  void* module;
  CALL(cuModuleLoadData, (void**, const char*), &module, ptx);
  CALL(cuModuleGetFunction, (void**, void*, const char*), &function, module, "count");
  CALL(cuMemAlloc_v2, (void**, size_t), &counter, sizeof(int));
  CALL(cuMemsetD32_v2, (void*, unsigned, size_t), counter, 0, 1);
}

int Java_dev_cuboid_benchmarks_CLaunches_launchBatch(void* env, void* class, int batch) {
  Launch launch = (Launch) dlsym(driver, "cuLaunchKernel");
  for (int i = 0; i < batch; i++) {
    float unused = 2;
    int step = 1;
    void* arguments[] = {&counter, &counter, &unused, &step};
    check(launch(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL), "cuLaunchKernel");
  }
  int counted;
  CALL(cuMemcpyDtoH_v2, (void*, void*, size_t), &counted, counter, sizeof counted);
  return counted;
}

// Kernels with a planted race, and kernels that only look as if they had one. Each runs as one block
// of 64 threads.
//
// The file is compiled twice. With FIXED 0, each PLANTED kernel lacks what FIX holds, and its name ends
// in _racy. With FIXED 1 every name ends in _clean. Those endings are the expected verdicts.
#if FIXED
#define FIX(...) __VA_ARGS__
#define PLANTED(name) extern "C" __global__ void name##_clean(int* out)
#else
#define FIX(...)
#define PLANTED(name) extern "C" __global__ void name##_racy(int* out)
#endif
#define HARMLESS(name) extern "C" __global__ void name##_clean(int* out)

#define T ((int)threadIdx.x)
#define PTX(text) asm volatile(text ::: "memory")
#define COPY_ASYNC(to, from)                                                                   \
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(                               \
                   (unsigned)__cvta_generic_to_shared(to)), "l"(__cvta_generic_to_global(from)) \
               : "memory")

PLANTED(readAfterWrite) {
  __shared__ int cells[64];
  if (T < 32) cells[T] = T + 1;  // the first access
  FIX(__syncthreads();)
  if (T >= 32) out[T] = cells[T - 32];  // the second access
}

PLANTED(writeAfterRead) {
  __shared__ int cells[64];
  cells[T] = T + 1;
  __syncthreads();
  out[T] = cells[63 - T];
  FIX(__syncthreads();)
  cells[T] = T + 101;
  __syncthreads();
  out[T] += cells[T ^ 1];
}

PLANTED(writeAfterWrite) {
  __shared__ int cells[64];
  cells[T] = T + 1;
  FIX(__syncthreads();)
  cells[63 - T] = T + 101;
  __syncthreads();
  out[T] = cells[T];
}

PLANTED(everyThreadWritesOneCell) {
  __shared__ int cell;
  FIX(if (T == 5)) cell = T + 1;
  __syncthreads();
  out[T] = cell;
}

PLANTED(treeSum) {
  extern __shared__ int partial[];
  partial[T] = T + 1;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (T < step) partial[T] += partial[T + step];
    FIX(__syncthreads();)
  }
  out[T] = partial[0];
}

PLANTED(tileReusedInALoop) {
  __shared__ int tile[64];
  for (int round = 0; round < blockDim.x / 16; round++) {
    tile[T] = 64 * round + T + 1;
    __syncthreads();
    out[T] += tile[(T + 32) % 64];
    FIX(__syncthreads();)
  }
}

PLANTED(oneByteOfAVector) {
  __shared__ int4 vectors[2];
  if (T < 2) vectors[T] = make_int4(1, 2, 3, 4);
  __syncthreads();
  if (T == 0) ((char*)vectors)[blockDim.x / 3] = 77;
  FIX(__syncthreads();)
  if (T == 40) *(int4*)out = vectors[1];
}

PLANTED(votingBarrier) {
  __shared__ int cells[64];
  cells[T] = T + 1;
  int count = 0;
  FIX(count = __syncthreads_count(T > 9);)
  out[T] = cells[63 - T] + count;
}

PLANTED(withinAWarp) {
  __shared__ int cells[64];
  cells[T] = T + 1;
  FIX(__syncwarp();)
  out[T] = cells[T ^ 1];
}

PLANTED(volatileIsNoBarrier) {
  volatile __shared__ int cells[64];
  cells[T] = T + 1;
  FIX(__syncwarp();)
  out[T] = cells[T ^ 1];
}

PLANTED(aShuffleIsNoBarrier) {
  __shared__ int cells[64];
  cells[T] = T + 1;
  int other = __shfl_xor_sync(~0u, T, 1);
  FIX(__syncwarp();)
  out[T] = cells[other];
}

PLANTED(syncwarpAcrossWarps) {
  __shared__ int cells[64];
  cells[T] = T + 1;
  __syncwarp();
  FIX(__syncthreads();)
  out[T] = cells[T ^ 32];
}

PLANTED(syncwarpOfHalfTheLanes) {
  __shared__ int cells[64];
  cells[T] = T + 1;
  __syncwarp(T & 16 ? 0xffff0000 : 0x0000ffff);
  out[T] = cells[T ^ (FIXED ? 8 : 16)];
}

PLANTED(namedBarrierOfOneWarp) {
  __shared__ int cells[64];
  cells[T] = T + 1;
  if (T < 32) {
    PTX("bar.sync 1, 32;");
  } else {
    PTX("bar.sync 2, 32;");
  }
  out[T] = cells[T ^ (FIXED ? 1 : 32)];
}

PLANTED(writeAfterArriving) {
  __shared__ int cells[32];
  if (T < 32) {
    if (FIXED) cells[T] = T + 1;
    PTX("bar.arrive 1, 64;");
    if (!FIXED) cells[T] = T + 1;
  } else {
    PTX("bar.sync 1, 64;");
    out[T] = cells[T - 32];
  }
}

PLANTED(atomicAfterClearing) {
  __shared__ int bins[4];
  if (T < 4) bins[T] = 100;
  FIX(__syncthreads();)
  atomicAdd(&bins[T % 4], T + 1);
  __syncthreads();
  out[T] = bins[T % 4];
}

PLANTED(readAfterAtomic) {
  __shared__ int bins[4];
  if (T < 4) bins[T] = 100;
  __syncthreads();
  atomicAdd(&bins[T % 4], T + 1);
  FIX(__syncthreads();)
  out[T] = bins[(T + 1) % 4];
}

PLANTED(copyNotWaitedFor) {
  __shared__ int cells[64];
  COPY_ASYNC(&cells[T], &out[64 + T]);
  PTX("cp.async.commit_group;");
  FIX(PTX("cp.async.wait_group 0;");)
  __syncthreads();
  out[T] = cells[63 - T];
  PTX("cp.async.wait_all;");
}

PLANTED(copyOfTheLatestGroup) {
  __shared__ int stages[2][64];
  COPY_ASYNC(&stages[0][T], &out[64 + T]);
  PTX("cp.async.commit_group;");
  COPY_ASYNC(&stages[1][T], &out[64 + T]);
  PTX("cp.async.commit_group;");
  PTX("cp.async.wait_group 1;");
  out[T] = stages[FIXED ? 0 : 1][T];
  PTX("cp.async.wait_all;");
}

PLANTED(copyOfAnotherThread) {
  __shared__ int cells[64];
  COPY_ASYNC(&cells[T], &out[64 + T]);
  PTX("cp.async.wait_all;");
  FIX(__syncthreads();)
  out[T] = cells[63 - T];
}

#if FIXED
HARMLESS(neighbouringBytes) {
  __shared__ char bytes[64];
  bytes[T % 32 * 2 + T / 32] = T + 1;
  __syncthreads();
  out[T] = bytes[T];
}

HARMLESS(everyThreadWritesTheSameValue) {
  __shared__ int found;
  if (T == 0) found = 0;
  __syncthreads();
  if (T % 3 == 0) found = 1;
  __syncthreads();
  out[T] = found;
}

HARMLESS(ownCellOnly) {
  volatile __shared__ int cells[64];
  cells[T] = T + 1;
  cells[T] = 2 * cells[T];
  out[T] = cells[T];
}
#endif

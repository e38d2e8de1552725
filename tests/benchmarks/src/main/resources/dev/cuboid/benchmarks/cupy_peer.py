"""Times CuPy on random data, as a peer for Cuboid's benchmarks.

Prints CuPy's version. Then it reads lines of the form TYPE SHAPE WORK NUMBER...,
such as "float32 64,512,512 gaussian 1 2 2", and answers each with the median seconds.
Shapes and numbers are in CuPy's order: z, y, x. Each run ends with the device idle.
"""

import functools
import statistics
import sys
import time
from collections.abc import Callable

import cupy
from cupyx.scipy import ndimage

LEAST_RUNS = 3
LEAST_SECONDS = 0.2

Work = Callable[[], object]


@functools.lru_cache(maxsize=1)
def random_array(dtype: str, shape: str) -> cupy.ndarray:
    sides = map(int, shape.split(","))
    return (100 * cupy.random.rand(*sides, dtype=cupy.float32)).astype(dtype)


def gaussian(data: cupy.ndarray, sigmas: list[float]) -> cupy.ndarray:
    """With CuPy's fastest boundary rule. Its default takes over twice as long."""
    return ndimage.gaussian_filter(data, sigmas, mode="nearest")


def gaussian_from_host(data: cupy.ndarray, sigmas: list[float]) -> Work:
    source, target = data.get(), data.get()
    return lambda: gaussian(cupy.asarray(source), sigmas).get(out=target)


def rotate(data: cupy.ndarray, degrees: float, *axes: float) -> cupy.ndarray:
    return ndimage.rotate(data, degrees, tuple(map(int, axes)), reshape=False, order=1)


def affine(data: cupy.ndarray, numbers: list[float]) -> Work:
    matrix = cupy.asarray(numbers).reshape(3, 4)
    return lambda: ndimage.affine_transform(data, matrix, output=cupy.float32, order=1)


def copy_box(data: cupy.ndarray, side: int, source_at: int, target_at: int) -> Work:
    """Between boxes of two cubes. Each box starts at one offset along all axes."""

    def box_at(offset: int) -> cupy.ndarray:
        cube = cupy.empty((side,) * 3, data.dtype)
        return cube[tuple(slice(offset, offset + length) for length in data.shape)]

    source, target = box_at(source_at), box_at(target_at)
    source[...] = data
    return lambda: cupy.copyto(target, source)


def work_named(name: str, data: cupy.ndarray, numbers: list[float]) -> Work:
    if name == "gaussian-host":
        return gaussian_from_host(data, numbers)
    if name == "affine":
        return affine(data, numbers)
    if name == "copy":
        return copy_box(data, *map(int, numbers))
    plain: dict[str, Work] = {
        "gaussian": lambda: gaussian(data, numbers),
        "rotate": lambda: rotate(data, *numbers),
        "sum": lambda: float(data.sum()),
        "max": lambda: float(data.max()),
        "max-z": lambda: data.max(axis=0),
        "scale": lambda: data * 3,
        "formula": lambda: data * 2 + 1,
        "reverse-axes": lambda: cupy.ascontiguousarray(data.T),
        "zeros": lambda: cupy.zeros(data.shape, data.dtype),
        "to-new-array": data.get,
    }
    return plain[name]


def seconds_for(work: Work) -> float:
    start = time.perf_counter()
    work()
    cupy.cuda.runtime.deviceSynchronize()
    return time.perf_counter() - start


def median_seconds(work: Work) -> float:
    seconds_for(work)  # The first run compiles kernels and fills the memory pool.
    samples: list[float] = []
    total = 0.0
    while len(samples) < LEAST_RUNS or total < LEAST_SECONDS:
        samples.append(seconds_for(work))
        total += samples[-1]
    return statistics.median(samples)


def main() -> None:
    print(cupy.__version__, flush=True)
    for line in sys.stdin:
        dtype, shape, name, *numbers = line.split()
        work = work_named(name, random_array(dtype, shape), list(map(float, numbers)))
        seconds = median_seconds(work)
        del work
        cupy.get_default_memory_pool().free_all_blocks()
        print(seconds, flush=True)


if __name__ == "__main__":
    main()

"""Times CuPy on a volume of random floats, as a peer for Cuboid's benchmarks.

Arguments: WIDTH HEIGHT DEPTH WORK... Prints CuPy's version, and then the median
seconds of each work, one to a line. Each run ends with the device idle.
"""

import statistics
import sys
import time
from collections.abc import Callable

import cupy
from cupyx.scipy import ndimage

SIGMA = 2
DEGREES = 30
LEAST_RUNS = 3
LEAST_SECONDS = 0.2

Work = Callable[[], object]


def rotate(volume: cupy.ndarray, axes: tuple[int, int]) -> cupy.ndarray:
    return ndimage.rotate(volume, DEGREES, axes, reshape=False, order=1)


def gaussian(volume: cupy.ndarray) -> cupy.ndarray:
    """With CuPy's fastest boundary rule. Its default takes over twice as long."""
    return ndimage.gaussian_filter(volume, SIGMA, mode="nearest")


def gaussian_from_host(volume: cupy.ndarray) -> Work:
    source, target = volume.get(), volume.get()
    return lambda: gaussian(cupy.asarray(source)).get(out=target)


def work_named(name: str, volume: cupy.ndarray) -> Work:
    """CuPy's axes run z, y, x."""
    if name == "gaussian-host":
        return gaussian_from_host(volume)
    on_device: dict[str, Work] = {
        "gaussian": lambda: gaussian(volume),
        "rotate-x": lambda: rotate(volume, (0, 1)),
        "rotate-y": lambda: rotate(volume, (0, 2)),
        "rotate-z": lambda: rotate(volume, (1, 2)),
        "sum": lambda: float(volume.sum()),
        "max-z": lambda: volume.max(axis=0),
        "scale": lambda: volume * 3,
        "reverse-axes": lambda: cupy.ascontiguousarray(volume.T),
    }
    return on_device[name]


def seconds_for(work: Work) -> float:
    start = time.perf_counter()
    work()
    cupy.cuda.runtime.deviceSynchronize()
    return time.perf_counter() - start


def median_seconds(work: Work) -> float:
    seconds_for(work)  # The first run compiles kernels and fills the memory pool.
    samples: list[float] = []
    while len(samples) < LEAST_RUNS or sum(samples) < LEAST_SECONDS:
        samples.append(seconds_for(work))
    return statistics.median(samples)


def main(arguments: list[str]) -> None:
    width, height, depth = map(int, arguments[:3])
    volume = cupy.random.rand(depth, height, width, dtype=cupy.float32)
    print(cupy.__version__)
    for name in arguments[3:]:
        print(median_seconds(work_named(name, volume)))


if __name__ == "__main__":
    main(sys.argv[1:])

package dev.cuboid.benchmarks;

import dev.cuboid.Device;

/** A group of measurements. It throws if a result is wrong. */
@FunctionalInterface
interface Benchmark {
  /** The device's context is current meanwhile, for the peers and the raw layer. */
  void run(Device gpu, Report report) throws Exception;
}

package dev.cuboid.spark;

import dev.cuboid.Device;
import dev.cuboid.Extent;
import dev.cuboid.Grid;
import dev.cuboid.bricks.BrickPlan;
import dev.cuboid.bricks.Bricks;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.resource.ResourceInformation;

/** What an executor does with its share of the bricks. */
final class BrickTask<G extends Grid, R> implements Function<BrickTask.Share, R> {
  private static final long serialVersionUID = 1;
  private static final String GPU = "gpu";
  private static final String GPU_AMOUNT = "spark.task.resource.gpu.amount";

  interface Work<G extends Grid, R> extends Serializable {
    R run(Bricks<G> bricks, List<Device> devices);
  }

  /** It carries the driver's size of brick, so that all tasks number the same bricks. */
  record Share(int width, int height, int depth, long first, long count) implements Serializable {

    static Share of(BrickPlan plan, int task, int tasks) {
      long each = plan.brickCount() / tasks;
      long longer = plan.brickCount() % tasks;
      Extent brick = plan.brickExtent();
      return new Share(
          brick.width(),
          brick.height(),
          brick.depth(),
          task * each + Math.min(task, longer),
          task < longer ? each + 1 : each);
    }
  }

  private final SparkBricks.WithoutOutput<G> description;
  private final Work<G, R> work;

  BrickTask(SparkBricks.WithoutOutput<G> description, Work<G, R> work) {
    this.description = description;
    this.work = work;
  }

  static void checkGpusAreScheduled(SparkConf conf) {
    if (!conf.contains(GPU_AMOUNT)) {
      throw new IllegalStateException(
          "Spark gives tasks no GPU; set %s and spark.executor.resource.gpu.amount"
              .formatted(GPU_AMOUNT));
    }
  }

  /** Devices are opened for each task, so that a retry does not inherit a faulted context. */
  @Override
  public R call(Share share) {
    TaskContext task = TaskContext.get();
    Bricks<G> bricks =
        description
            .get()
            .withBrickExtent(new Extent(share.width(), share.height(), share.depth()))
            .withBrickRange(share.first(), share.first() + share.count())
            .withCancellation(task::isInterrupted);
    List<Device> devices = new ArrayList<>();
    try {
      for (String address : addresses(task)) {
        devices.add(Device.open(ordinal(address)));
      }
      return work.run(bricks, devices);
    } finally {
      devices.forEach(Device::close);
    }
  }

  private static String[] addresses(TaskContext task) {
    ResourceInformation gpus = task.resourcesJMap().get(GPU);
    if (gpus == null) {
      throw new IllegalStateException("Spark gave this task no GPU; set " + GPU_AMOUNT);
    }
    return gpus.addresses();
  }

  private static int ordinal(String address) {
    try {
      return Integer.parseInt(address);
    } catch (NumberFormatException notANumber) {
      throw new IllegalStateException(
          "the discovery script must list CUDA's device numbers, but a GPU's address is " + address,
          notANumber);
    }
  }
}

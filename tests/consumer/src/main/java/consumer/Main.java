package consumer;

import dev.cuboid.Device;
import java.util.List;

/** Runs {@code Readme}, the class that the script {@code check} makes of the README's example. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws Exception {
    Readme.run();
    try (Device gpu = Device.open()) {
      List<String> open = gpu.openObjects();
      if (open.size() != 1) {
        throw new AssertionError("Only this device should be open: " + open);
      }
    }
    String path = Device.class.getModule().isNamed() ? "module" : "class";
    System.out.printf("Ran on Java %d from the %s path%n", Runtime.version().feature(), path);
  }
}

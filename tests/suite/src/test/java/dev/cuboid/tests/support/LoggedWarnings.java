package dev.cuboid.tests.support;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;

/** Collects Cuboid's warnings, in place of printing them. */
public final class LoggedWarnings {
  private LoggedWarnings() {}

  public static List<String> during(Runnable work) {
    List<String> warnings = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger("dev.cuboid");
    logger.setFilter(entry -> !warnings.add(entry.getMessage()));
    try {
      work.run();
    } finally {
      logger.setFilter(null);
    }
    return warnings;
  }
}

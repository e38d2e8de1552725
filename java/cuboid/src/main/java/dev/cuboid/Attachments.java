package dev.cuboid;

import dev.cuboid.internal.LeakWatch;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** What libraries keep with a {@link Device}: one object of each class. */
final class Attachments {
  private final Map<Class<?>, Object> byClass = new HashMap<>();

  /** Not computeIfAbsent, since making one attachment may ask for another. */
  synchronized <T> T get(Class<T> type, Supplier<? extends T> create) {
    Object attachment = byClass.get(type);
    if (attachment == null) {
      attachment = Objects.requireNonNull(LeakWatch.ignoring(create), "the new attachment");
      byClass.put(type, attachment);
    }
    return type.cast(attachment);
  }

  /** Never throws, so that one attachment cannot keep the others open. */
  synchronized void close() {
    for (Object attachment : byClass.values()) {
      if (attachment instanceof AutoCloseable closeable) {
        try {
          closeable.close();
        } catch (Exception failure) {
          System.getLogger("dev.cuboid")
              .log(System.Logger.Level.WARNING, "Closing " + attachment + " failed", failure);
        }
      }
    }
    byClass.clear();
  }
}

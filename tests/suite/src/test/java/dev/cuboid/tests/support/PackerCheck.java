package dev.cuboid.tests.support;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.internal.natives.NativeLibrary;
import dev.cuboid.internal.transfer.Transfers;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;

/**
 * Fails the {@link PackerRun} at its end if a package copied arrays and the packer took none.
 *
 * <p>It judges packages and not classes, because the packer pauses for 200 ms after a collection,
 * and a whole class can run in that time.
 */
public final class PackerCheck implements AfterAllCallback {
  /** A few classes that were picked by name may make fewer copies, all within one such pause. */
  private static final int COPIES_TO_JUDGE = 50;

  @Override
  public void afterAll(ExtensionContext context) {
    if (PackerRun.isActive()) {
      context
          .getRoot()
          .getStore(Namespace.GLOBAL)
          .computeIfAbsent(Tally.class, type -> new Tally(), Tally.class)
          .credit(context.getRequiredTestClass().getPackageName());
    }
  }

  private record Copies(long all, long packed) {
    Copies plus(Copies other) {
      return new Copies(all + other.all, packed + other.packed);
    }
  }

  /** JUnit closes this when the last test has run. */
  private static final class Tally implements AutoCloseable {
    private final Map<String, Copies> byPackage = new TreeMap<>();
    private Copies credited = new Copies(0, 0);

    /** Credits a package with the copies since the class before ended. */
    void credit(String testPackage) {
      NativeLibrary.loadWithoutDriver();
      var added =
          new Copies(
              Transfers.arrayCopies() - credited.all, Transfers.packedCopies() - credited.packed);
      byPackage.merge(testPackage, added, Copies::plus);
      credited = credited.plus(added);
    }

    @Override
    public void close() {
      System.out.println("Copies of flat arrays: " + byPackage);
      assertTrue(
          byPackage.values().stream().allMatch(it -> it.packed > 0 || it.all < COPIES_TO_JUDGE),
          "a package never reached the packer: " + byPackage);
    }
  }
}

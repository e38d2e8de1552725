package dev.cuboid.tests.project;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The classes of the published jars depend on each other in one direction only. */
@EnabledIfSystemProperty(
    named = Checkout.PROPERTY,
    matches = ".+",
    disabledReason = Checkout.MISSING)
class DependenciesTest {
  /** Packages under {@code dev.cuboid}. A layer can name only those above it, so none is cyclic. */
  private enum Layer {
    COMMON(".internal"),
    NATIVES(".internal.natives", COMMON),
    TRANSFER(".internal.transfer", COMMON, NATIVES),
    COMPILER(".internal.nvrtc", COMMON, NATIVES),

    OBJECTS("|.internal.compile|.internal.launch", COMMON, NATIVES, TRANSFER, COMPILER),
    RAW(".jcuda.*|.internal.raw|.internal.runtime", COMMON, NATIVES, TRANSFER, COMPILER),

    OPERATIONS(".ops", OBJECTS, COMMON),
    BRICKS(".bricks", OBJECTS),

    SPARK(".spark", OBJECTS, BRICKS),
    IMGLIB2(".imglib2", OBJECTS, BRICKS),
    JCUDA_BRIDGE(".bridge", RAW),
    JUNIT(".junit", OBJECTS, COMMON),
    EMULATOR(".emulator.*", COMMON, NATIVES);

    private final String packages;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Layer> uses;

    Layer(String packages, Layer... uses) {
      this.packages = packages;
      this.uses = List.of(uses);
    }

    static Layer of(String className) {
      String name = className.substring("dev.cuboid".length(), className.lastIndexOf('.'));
      return Arrays.stream(values())
          .filter(layer -> name.matches(layer.packages))
          .findFirst()
          .orElseThrow(() -> new AssertionError(className + " belongs to no layer"));
    }
  }

  private record Use(String user, String used) {
    boolean isAllowed() {
      Layer from = Layer.of(user);
      Layer to = Layer.of(used);
      boolean isOthersInternals =
          (to == Layer.OBJECTS || to == Layer.RAW) && used.contains(".internal.");
      return from == to || (from.uses.contains(to) && !isOthersInternals);
    }
  }

  private static final Pattern USE =
      Pattern.compile("(?m)^ +(dev\\.cuboid\\.\\S+) +-> (dev\\.cuboid\\.\\S+)");

  @Test
  void eachLayerUsesOnlyThePublicPartOfThoseItNames() throws IOException {
    List<Use> uses = findUses();
    Set<Layer> seen =
        uses.stream()
            .flatMap(use -> Stream.of(use.user(), use.used()))
            .map(Layer::of)
            .collect(toSet());
    assertEquals(EnumSet.allOf(Layer.class), seen, "the layers that jdeps saw");
    assertEquals(List.of(), uses.stream().filter(use -> !use.isAllowed()).toList());
  }

  private static List<Use> findUses() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-verbose:class", "-filter:none"));
    try (Stream<Path> modules = Files.list(Checkout.root().resolve("java"))) {
      // Below module-info.class, so that jdeps does not look for the modules that it requires.
      // The jars of NVRTC hold no code, and are not built on every platform.
      modules
          .filter(module -> !module.getFileName().toString().startsWith("cuboid-nvrtc"))
          .forEach(module -> arguments.add(module + "/build/classes/java/main/dev"));
    }
    return USE.matcher(Checkout.runTool("jdeps", arguments))
        .results()
        .map(line -> new Use(line.group(1), line.group(2)))
        .toList();
  }
}

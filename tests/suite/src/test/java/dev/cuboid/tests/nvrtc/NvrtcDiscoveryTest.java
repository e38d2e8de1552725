package dev.cuboid.tests.nvrtc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.internal.nvrtc.NvrtcLibrary;
import dev.cuboid.internal.nvrtc.NvrtcSearch;
import dev.cuboid.tests.support.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NvrtcDiscoveryTest {
  private static final String WHEEL_12 = "nvidia/cuda_nvrtc/lib/libnvrtc.so.12";
  private static final String WHEEL_13 = "nvidia/cu13/lib/libnvrtc.so.13";

  @TempDir Path root;
  private final Map<String, String> environment = new HashMap<>();

  @Test
  void placesAreTriedInOrder() throws IOException {
    environment.put("CUDA_HOME", root + "/tool kit");
    environment.put("CUDA_PATH", root + "/other");
    environment.put("CONDA_PREFIX", root + "/conda");
    environment.put("VIRTUAL_ENV", root + "/active");
    environment.put("PATH", root + "/bin" + File.pathSeparator + root + "/venv/bin");
    create("venv/pyvenv.cfg");
    List<String> expected =
        List.of(
            create("tool kit/lib64/libnvrtc.so.13"),
            create("other/lib/libnvrtc.so.12"),
            "libnvrtc.so.12",
            "libnvrtc.so.13",
            create("conda/lib/libnvrtc.so.12"),
            create("active/lib/python3.12/site-packages/" + WHEEL_12),
            create("active/lib/python3.12/site-packages/" + WHEEL_13),
            create("venv/lib64/python3.9/site-packages/" + WHEEL_13),
            create("home/.cuboid/" + WHEEL_12),
            create("home/.local/lib/python3.11/site-packages/" + WHEEL_12),
            create("usr/local/cuda/lib64/libnvrtc.so.13"),
            create("usr/local/lib/python3.11/dist-packages/" + WHEEL_13),
            create("usr/lib/python3/dist-packages/" + WHEEL_12));

    List<String> tried = new ArrayList<>();
    String last = expected.get(expected.size() - 1);
    String found =
        search("")
            .find(
                library -> {
                  tried.add(library);
                  return library.equals(last) ? null : "broken";
                });
    assertEquals(expected, tried);
    assertEquals(last, found);
  }

  @Test
  void theSettingNamesAFileOrAFolder() throws IOException {
    String library = create("wheel/" + WHEEL_13);
    for (String setting : List.of(library, root + "/wheel", root + "/wheel/nvidia/cu13/lib")) {
      assertEquals(library, search(setting).find(any -> null));
    }
  }

  @Test
  void aWrongSettingDoesNotFallBack() throws IOException {
    create("usr/local/cuda/lib64/libnvrtc.so.12");
    NvrtcSearch search = search(root + "/typo");
    Error error = assertThrows(UnsatisfiedLinkError.class, () -> search.find(any -> null));
    assertMentions(error.getMessage(), "cuboid.nvrtc=" + root + "/typo");
  }

  @Test
  void theErrorListsThePlacesAndTheRemedy() {
    environment.put("CUDA_HOME", root + "/empty");
    Error error = assertThrows(UnsatisfiedLinkError.class, () -> search("").find(any -> "absent"));
    assertMentions(
        error.getMessage(),
        "CUDA_HOME=" + root + "/empty",
        "CUDA_PATH (not set)",
        "the loader's path [absent",
        root + "/home/.cuboid",
        "pip install --target ~/.cuboid nvidia-cuda-nvrtc-cu12");
  }

  @Test
  void aFailedLoadCanBeRepeated() throws Exception {
    String broken = create("libnvrtc.so.12");
    String output = ChildJvm.run(LoadTwice.class, List.of(), broken).assertSucceeded();
    assertMentions(output, "Cuboid found no NVRTC", broken, "then " + NvrtcLibrary.load());
  }

  static final class LoadTwice {
    public static void main(String[] arguments) {
      String setting = System.getProperty("cuboid.nvrtc", "");
      System.setProperty("cuboid.nvrtc", arguments[0]);
      System.out.println(assertThrows(UnsatisfiedLinkError.class, NvrtcLibrary::load).getMessage());
      System.setProperty("cuboid.nvrtc", setting);
      System.out.println("then " + NvrtcLibrary.load());
    }
  }

  private NvrtcSearch search(String setting) {
    return new NvrtcSearch(setting, environment, root.resolve("home"), root);
  }

  private String create(String file) throws IOException {
    Path path = root.resolve(file);
    Files.createDirectories(path.getParent());
    return Files.createFile(path).toString();
  }

  private static void assertMentions(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), () -> part + " is not in:\n" + text);
    }
  }
}

package dev.cuboid.tests.files;

import static dev.cuboid.tests.files.TextFiles.NEW;
import static dev.cuboid.tests.files.TextFiles.OLD;
import static dev.cuboid.tests.files.TextFiles.replace;
import static dev.cuboid.tests.support.Folders.namesIn;
import static dev.cuboid.tests.support.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cuboid.Array2D;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.Extent;
import dev.cuboid.RawFile;
import dev.cuboid.RawFileReader;
import dev.cuboid.RawFileWriter;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Replacing a file respects and keeps all that writing into it would. */
@EnabledOnOs(OS.LINUX)
class ReplacingFilesTest {
  private static final int STRANGER = 4321;

  /** Starts a process that is still root by name, but that permissions bind like any user. */
  private static final List<String> WITHOUT_PRIVILEGES =
      List.of("setpriv", "--bounding-set=-all", "--inh-caps=-all");

  /** An ACL as Linux stores it. The user 4321 may read and write, and the file's group nothing. */
  private static final String ACL =
      "02000000"
          + "01000600ffffffff"
          + "02000600e1100000"
          + "04000000ffffffff"
          + "10000600ffffffff"
          + "20000000ffffffff";

  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void writeOldFile() throws IOException {
    file = Files.writeString(folder.resolve("-a scan.raw"), OLD);
  }

  @Test
  void aPlainFileIsReplacedInOneStepAndKeepsItsPermissions() throws IOException {
    for (String permissions : List.of("rw-------", "rwxrw-rw-")) {
      Files.writeString(file, OLD);
      chmod(file, permissions);
      try (InputStream earlierReader = Files.newInputStream(file);
          RawFileWriter writer = TextFiles.start(file)) {
        assertEquals(permissions, permissionsOf(writer.partialPath()));
        writer.commit();
        assertEquals(OLD, new String(earlierReader.readAllBytes(), UTF_8));
      }
      assertEquals(permissions, permissionsOf(file));
      assertIsReplaced();
    }
  }

  @Test
  void permissionsAndLinksFromDuringTheWritingAreKept() throws IOException {
    try (RawFileWriter writer = TextFiles.start(file)) {
      chmod(file, "rw----r--");
      writer.commit();
    }
    assertEquals("rw----r--", permissionsOf(file));

    Files.writeString(file, OLD);
    try (RawFileWriter writer = TextFiles.start(file)) {
      Path link = Files.createLink(folder.resolve("link"), file);
      writer.commit();
      assertEquals(NEW, Files.readString(link));
    }
  }

  @Test
  void theOwnerAndTheGroupAreKept() throws IOException {
    giveToStranger(file);
    replace(file);
    assertBelongsToStranger(file);
    assertIsReplaced();
  }

  @Test
  void extendedAttributesAreKept() throws IOException {
    assumeTrue(Files.getFileStore(file).supportsFileAttributeView("user"));
    byte[] origin = {1, 0, -1};
    Files.setAttribute(file, "user:origin", origin);
    replace(file);
    assertArrayEquals(origin, (byte[]) Files.getAttribute(file, "user:origin"));
    assertIsReplaced();
  }

  @Test
  void anAclIsKept() throws Exception {
    setAcl(file, "access");
    replace(file);
    assertEquals(ACL, aclOf(file));
    assertIsReplaced();
  }

  @Test
  void theFoldersAclGoesToNewFilesOnly() throws Exception {
    setAcl(folder, "default");
    replace(file);
    replace(folder.resolve("new.raw"));
    assertEquals("", aclOf(file));
    assertEquals(ACL, aclOf(folder.resolve("new.raw")));
  }

  @Test
  void everyHardLinkSeesTheNewContentsAndOnlyOnceTheyAreComplete() throws IOException {
    Path link = Files.createLink(folder.resolve("link"), file);
    try (RawFileWriter writer = TextFiles.start(file)) {
      assertEquals(OLD, Files.readString(link));
      writer.commit();
    }
    assertEquals(NEW, Files.readString(link));
    assertTrue(Files.isSameFile(file, link));
    Files.delete(link);
    assertIsReplaced();
  }

  @Test
  @CuboidTest
  void anOpenReaderFailsOnceItsHardLinkedFileIsFilledAnew(Device gpu) throws IOException {
    Files.createLink(folder.resolve("link"), file);
    RawFile raw = RawFile.of(file, new Extent(OLD.length(), 1), ElementType.UINT8);
    try (RawFileReader reader = raw.newReader();
        Array2D row = Array2D.zeros(gpu, OLD.length(), 1, ElementType.UINT8)) {
      reader.read(row, 0, 0, 0);
      raw.write(row);
      String message =
          assertThrows(IOException.class, () -> reader.read(row, 0, 0, 0)).getMessage();
      assertEquals(file + ": was given new contents while open", message);
    }
  }

  /** Linux lets nobody open a program for writing while it runs. */
  @Test
  void ifTheOldFileCannotBeFilledTheNewContentsAreKeptAndNamed() throws IOException {
    Path program = Files.copy(Path.of("/bin/sleep"), folder.resolve("sleep"));
    Files.createLink(folder.resolve("link"), program);
    Process running = new ProcessBuilder(program.toString(), "60").start();
    try {
      assumeFalse(opensForWriting(program), "this system allows it");
      String message = assertThrows(IOException.class, () -> replace(program)).getMessage();
      Path kept = folder.resolve(namesIn(folder).get(1));
      assertEquals(NEW, Files.readString(kept));
      assertTrue(message.startsWith(program + ":") && message.contains(kept.toString()), message);
    } finally {
      running.destroy();
    }
  }

  private static boolean opensForWriting(Path path) {
    try (var opened = Files.newOutputStream(path, StandardOpenOption.WRITE)) {
      return true;
    } catch (IOException busy) {
      return false;
    }
  }

  @Test
  void symbolicLinksAreFollowedEvenToAFileThatIsYetToBeMade() throws IOException {
    Path links = Files.createDirectory(folder.resolve("links"));
    Path inner = Files.createSymbolicLink(links.resolve("inner"), links.relativize(file));
    Path outer = Files.createSymbolicLink(links.resolve("outer"), inner.getFileName());

    replace(outer);
    assertEquals(NEW, Files.readString(file));
    Files.delete(file);
    replace(outer);
    assertEquals(NEW, Files.readString(file));

    assertTrue(Files.isSymbolicLink(inner) && Files.isSymbolicLink(outer));
    assertEquals(List.of("inner", "outer"), namesIn(links));
  }

  @Test
  void aLoopOfLinksIsRefused() throws IOException {
    Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
    assertRefused(IOException.class, () -> replace(loop), loop.toString());
    assertTrue(Files.isSymbolicLink(loop));
  }

  @Test
  void aFileInAZipArchiveIsReplaced() throws IOException {
    Path archive = folder.resolve("scans.zip");
    try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
      Path entry = Files.writeString(zip.getPath("/a.raw"), OLD);
      replace(entry);
      assertEquals(NEW, Files.readString(entry));
      assertEquals(List.of("a.raw"), namesIn(entry.getParent()));
    }
  }

  @Test
  void whatMayNotBeWrittenIsRefusedByItsOwnName() throws Exception {
    runWithoutPrivileges(Forbidden.class);
    assertEquals(OLD, Files.readString(file));
    assertEquals(List.of(file.getFileName().toString()), namesIn(folder));
  }

  static final class Forbidden {
    private Forbidden() {}

    public static void main(String[] arguments) throws IOException {
      Path file = Path.of(arguments[0]);
      try (RawFileWriter writer = TextFiles.start(file)) {
        chmod(file, "r--r--r--");
        assertThrows(AccessDeniedException.class, () -> Files.writeString(file, "as a check"));
        assertRefused(AccessDeniedException.class, writer::commit, file.toString(), "read-only");
      }
      assertRefused(
          AccessDeniedException.class, () -> TextFiles.start(file), file.toString(), "read-only");

      chmod(file, "rw-r--r--");
      chmod(file.getParent(), "r-x------");
      for (Path path : List.of(file, file.resolveSibling("new.raw"))) {
        assertRefused(AccessDeniedException.class, () -> replace(path), path.toString(), "folder");
      }
      chmod(file.getParent(), "rwx------");
    }
  }

  @Test
  void anotherUsersFileStaysTheirs() throws Exception {
    chmod(file, "rw-rw--w-");
    giveToStranger(file);
    runWithoutPrivileges(Replace.class);
    assertBelongsToStranger(file);
    assertEquals("rw-rw--w-", permissionsOf(file));
    assertIsReplaced();
  }

  @Test
  void aFileThatCannotBeReadIsStillReplaced() throws Exception {
    chmod(file, "-w-------");
    runWithoutPrivileges(Replace.class);
    assertEquals("-w-------", permissionsOf(file));
    chmod(file, "rw-------");
    assertIsReplaced();
  }

  static final class Replace {
    private Replace() {}

    public static void main(String[] arguments) throws IOException {
      Path file = Path.of(arguments[0]);
      assertThrows(AccessDeniedException.class, () -> Files.readString(file));
      replace(file);
    }
  }

  private void assertIsReplaced() throws IOException {
    assertEquals(NEW, Files.readString(file));
    assertEquals(List.of(file.getFileName().toString()), namesIn(folder));
  }

  private void runWithoutPrivileges(Class<?> main) throws Exception {
    List<String> launcher = new ArrayList<>();
    if (isRoot()) {
      launcher.addAll(WITHOUT_PRIVILEGES);
      List<String> trial = new ArrayList<>(launcher);
      trial.add("true");
      assumeTrue(outputOf(trial).isPresent(), "root cannot give up its privileges here");
    }
    launcher.add(ChildJvm.java());
    ChildJvm.runWith(launcher, main, List.of(), file.toString()).assertSucceeded();
  }

  private boolean isRoot() throws IOException {
    return Files.getAttribute(folder, "unix:uid").equals(0);
  }

  private void giveToStranger(Path path) throws IOException {
    assumeTrue(isRoot(), "only root can give a file away");
    Files.setAttribute(path, "unix:uid", STRANGER);
    Files.setAttribute(path, "unix:gid", STRANGER);
  }

  private static void assertBelongsToStranger(Path path) throws IOException {
    assertEquals(
        Map.of("uid", STRANGER, "gid", STRANGER), Files.readAttributes(path, "unix:uid,gid"));
  }

  private static void chmod(Path path, String permissions) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
  }

  private static String permissionsOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  /** Java cannot reach these ACLs, and Python is more often installed than {@code setfacl}. */
  private static void setAcl(Path path, String kind) throws InterruptedException {
    String call = "os.setxattr(path, 'system.posix_acl_%s', bytes.fromhex('%s'))";
    assumeTrue(python(call.formatted(kind, ACL), path).isPresent(), "needs python3 and ACLs");
  }

  private static String aclOf(Path path) throws InterruptedException {
    String print = "print(*(os.getxattr(path, n).hex() for n in os.listxattr(path) if 'acl' in n))";
    return python(print, path).orElseThrow();
  }

  private static Optional<String> python(String statement, Path path) throws InterruptedException {
    String program = "import os, sys; path = sys.argv[1]; " + statement;
    return outputOf(List.of("python3", "-c", program, path.toString()));
  }

  /** Empty if the command is not installed, or fails. */
  private static Optional<String> outputOf(List<String> command) throws InterruptedException {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      return process.waitFor() == 0 ? Optional.of(output) : Optional.empty();
    } catch (IOException notInstalled) {
      return Optional.empty();
    }
  }
}

package dev.cuboid.tests.files;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cuboid.Array2D;
import dev.cuboid.CurrentContext;
import dev.cuboid.Device;
import dev.cuboid.ElementType;
import dev.cuboid.RawFile;
import dev.cuboid.jcuda.driver.CUstream;
import dev.cuboid.junit.CuboidTest;
import dev.cuboid.tests.support.Gate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@CuboidTest
@Timeout(60)
class ReadingWholeFilesTest {
  @Test
  void aFileThatIsRewrittenMeanwhileIsRefused(Device gpu, @TempDir Path folder) throws Exception {
    Path path = Files.write(folder.resolve("a.raw"), new byte[16]);
    Files.setLastModifiedTime(path, FileTime.fromMillis(0));
    try (Array2D image = Array2D.zeros(gpu, 2, 2);
        CurrentContext current = gpu.makeCurrent()) {
      RawFile file = RawFile.of(path, image.extent(), ElementType.FLOAT32);
      FutureTask<Array2D> read =
          new FutureTask<>(
              () -> {
                file.readInto(image);
                return image;
              });
      try (Gate gate = new Gate(new CUstream())) {
        // The reader opens the file, and then waits in Java for its turn behind this copy.
        var unused = image.downloadAsync(new float[4]);
        Thread reader = new Thread(read);
        reader.start();
        while (reader.getState() != Thread.State.WAITING && reader.isAlive()) {
          Thread.sleep(1);
        }
        Files.write(path, new byte[16]);
      }

      Throwable failure = assertThrows(ExecutionException.class, read::get).getCause();
      String message = assertInstanceOf(IOException.class, failure).getMessage();
      assertTrue(message.contains("changed") && message.contains(path.toString()), message);
    }
  }
}

package dev.cuboid.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Marks a test class, or a test method, that needs a device.
 *
 * <pre>
 * &#64;CuboidTest
 * class RoundTripTest {
 *   &#64;Test
 *   void returnsWhatWentIn(Device gpu) {
 *     try (Array2D image = Array2D.of(gpu, new float[] {1, 2}, 2, 1)) {
 *       assertArrayEquals(new float[] {1, 2}, image.toFloatArray());
 *     }
 *   }
 * }
 * </pre>
 *
 * <ul>
 *   <li>A parameter of type {@link dev.cuboid.Device} receives the first GPU. A test shares one
 *       with its {@code @BeforeEach} and {@code @AfterEach} methods, and it is closed after them.
 *       One given to {@code @BeforeAll} lasts until the class is done.
 *   <li>With no device the test is skipped. It fails instead if the system property or JUnit
 *       configuration parameter {@code cuboid.junit.requireDevice} is {@code true}.
 *   <li>The test fails if an object that was created during it, on any thread, was not closed.
 *       Marked tests therefore never run in parallel with each other.
 *   <li>The test fails if one of its kernels faults, even if it does not wait for that kernel. The
 *       context is lost then, with every object in it. On the emulator the next test gets a new
 *       one. On a GPU a fault lasts for the process, so the later tests fail and name that test.
 * </ul>
 */
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(CuboidExtension.class)
@ResourceLock("dev.cuboid")
public @interface CuboidTest {}

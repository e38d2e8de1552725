package dev.cuboid.tests.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.DisabledIf;

/** Runs a test on the real GPU, and reports it as skipped elsewhere. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@DisabledIf(
    value = "dev.cuboid.tests.support.Drivers#isEmulated",
    disabledReason = "runs only on the real GPU")
public @interface GpuOnly {}

package dev.cuboid.tests.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** Skips a test on an older Java, and tags it so that Gradle runs it on Java 25 as well. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("java22")
@EnabledForJreRange(minVersion = 22, disabledReason = "needs Java 22; testJava22 runs it")
public @interface NeedsJava22 {}

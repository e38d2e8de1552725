/** A JUnit extension that gives each test a device, and fails tests that leak. */
module dev.cuboid.junit {
  requires transitive dev.cuboid;
  requires static org.jspecify;
  requires transitive org.junit.jupiter.api;

  exports dev.cuboid.junit;

  opens dev.cuboid.junit to
      org.junit.platform.commons;
}

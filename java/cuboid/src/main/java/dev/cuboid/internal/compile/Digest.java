package dev.cuboid.internal.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;

/** SHA-256 of a sequence of parts, each with its length, so that no two sequences run together. */
final class Digest {
  static final int BYTES = 32;

  private final MessageDigest sha;

  Digest() {
    try {
      sha = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException("every JVM has SHA-256", impossible);
    }
  }

  Digest add(byte[] part) {
    sha.update(ByteBuffer.allocate(Integer.BYTES).putInt(part.length).array());
    sha.update(part);
    return this;
  }

  Digest add(String part) {
    return add(part.getBytes(UTF_8));
  }

  Digest addAll(Collection<String> parts) {
    add(String.valueOf(parts.size()));
    parts.forEach(this::add);
    return this;
  }

  byte[] finish() {
    return sha.digest();
  }
}

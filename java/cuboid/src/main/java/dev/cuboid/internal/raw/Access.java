package dev.cuboid.internal.raw;

/** Which way an argument's contents travel. */
public enum Access {
  IN,
  /** Handles and structs are read back only after a success. */
  OUT,
  /** Read back after a failure too, when the call explains itself there. */
  IN_OUT
}

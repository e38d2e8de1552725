package dev.cuboid.internal.natives;

/**
 * Provided by a module that holds a {@link BundledLibrary}. Providing a service gets it resolved
 * from the module path even though nothing requires it, and only then can its library be found.
 */
public interface LibraryBundle {}

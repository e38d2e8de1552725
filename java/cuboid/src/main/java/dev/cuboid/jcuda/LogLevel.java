package dev.cuboid.jcuda;

/** How much the raw layer logs to standard error, from least to most. */
public enum LogLevel {
  LOG_QUIET,
  LOG_ERROR,
  LOG_WARNING,
  LOG_INFO,
  /** Logs each call that fails. */
  LOG_DEBUG,
  /** Logs every call. */
  LOG_TRACE,
  LOG_DEBUGTRACE
}

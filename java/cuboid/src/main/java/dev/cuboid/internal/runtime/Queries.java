package dev.cuboid.internal.runtime;

import static dev.cuboid.internal.runtime.Failure.check;

import dev.cuboid.internal.raw.Access;
import dev.cuboid.internal.raw.Call;
import dev.cuboid.internal.raw.Codec;
import java.util.function.LongToIntFunction;

/** Reads a struct from the driver in the middle of a runtime call. */
final class Queries {
  private Queries() {}

  /** Fills {@code answer} through a driver call that takes the struct's address, and returns it. */
  static <T> T ask(Codec<T> codec, T answer, LongToIntFunction query) {
    try (Call call = Call.open("a query")) {
      check(call.finish(query.applyAsInt(codec.pass(call, answer, Access.OUT))));
      return answer;
    }
  }
}

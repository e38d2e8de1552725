package dev.cuboid.internal.raw;

import dev.cuboid.internal.natives.Scratch;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
import dev.cuboid.jcuda.NativePointerObject;
import dev.cuboid.jcuda.Pointer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The codec of a handle or a native pointer. */
public final class HandleCodec<T extends NativePointerObject> extends Codec<T> {
  private final Supplier<T> constructor;

  public HandleCodec(int size, Supplier<T> constructor) {
    super(size, size);
    this.constructor = constructor;
  }

  /** The out-parameter for a pointer, or a handle of its size. It is written after a success. */
  public static long output(Call call, @Nullable NativePointerObject result) {
    return new HandleCodec<NativePointerObject>(Long.BYTES, Pointer::new)
        .pass(call, result, Access.OUT);
  }

  @Override
  T create() {
    return constructor.get();
  }

  @Override
  void write(Call call, long address, T value) {
    if (size == Integer.BYTES) {
      call.scratch().putInt(address, (int) Pointers.address(value));
    } else {
      call.scratch().putLong(address, Pointers.address(value));
    }
  }

  @Override
  void read(Call call, long address, T value) {
    Pointers.assign(value, Target.at(load(call, address)));
  }

  /** The object in a struct's field is often in use elsewhere, so it is replaced, not changed. */
  @Override
  T get(Call call, long address, @Nullable T present) {
    long value = load(call, address);
    Target target = Pointers.target(present);
    boolean same = target.isOnHeap() ? call.scratch().contains(value) : target.address() == value;
    return present != null && same ? present : super.get(call, address, null);
  }

  private long load(Call call, long address) {
    Scratch scratch = call.scratch();
    return size == Integer.BYTES ? scratch.getInt(address) : scratch.getLong(address);
  }
}

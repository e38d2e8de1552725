package dev.cuboid.internal.raw;

import dev.cuboid.internal.natives.Cu;
import dev.cuboid.internal.pointer.NativeBlock;
import dev.cuboid.internal.pointer.Pointers;
import dev.cuboid.internal.pointer.Target;
import dev.cuboid.jcuda.Pointer;
import dev.cuboid.jcuda.driver.CUlinkState;
import dev.cuboid.jcuda.driver.JITOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The linker's calls. The driver writes to a link's options until the link is destroyed. */
public final class Linker {
  private static final Map<Long, Link> LINKS = new ConcurrentHashMap<>();

  /** {@code storage} holds the options, and {@code outputs} are the images that die with it. */
  private record Link(Call storage, JitArguments options, List<NativeBlock> outputs) {}

  private Linker() {}

  public static int cuLinkCreate(Call call, @Nullable JITOptions options, CUlinkState state) {
    Call storage = Call.open("cuLinkCreate");
    call.onFailure(storage::close);
    JitArguments jit = new JitArguments(storage, options);
    long result = HandleCodec.output(call, state);
    call.onSuccess(
        () -> LINKS.put(Pointers.address(state), new Link(storage, jit, new ArrayList<>())));
    return Cu.cuLinkCreate_v2(jit.count, jit.keys, jit.values, result);
  }

  public static int cuLinkAddData(
      Call call,
      CUlinkState state,
      int type,
      Pointer data,
      long size,
      @Nullable String name,
      @Nullable JITOptions options) {
    JitArguments jit = inputOptions(call, options);
    return Cu.cuLinkAddData_v2(
        handle(call, state),
        type,
        PointerArguments.terminated(call, Pointers.target(data), size, "data"),
        size,
        TextArguments.in(call, name, "name"),
        jit.count,
        jit.keys,
        jit.values);
  }

  public static int cuLinkAddFile(
      Call call, CUlinkState state, int type, String path, @Nullable JITOptions options) {
    JitArguments jit = inputOptions(call, options);
    long file = TextArguments.in(call, path, "path");
    return Cu.cuLinkAddFile_v2(handle(call, state), type, file, jit.count, jit.keys, jit.values);
  }

  public static int cuLinkComplete(Call call, CUlinkState state, Pointer cubin, long[] size) {
    long slot = call.scratch().allocate(Long.BYTES);
    long sizeSlot = ArrayArguments.pass(call, size, 1, Access.OUT, "sizeOut");
    Link link = LINKS.get(Pointers.address(state));
    call.onSuccess(
        () -> {
          NativeBlock image = new NativeBlock(size[0], null);
          Pointers.assign(cubin, Target.of(call.scratch().getLong(slot), image));
          if (link != null) {
            link.outputs.add(image);
          }
        });
    return Cu.cuLinkComplete(handle(call, state), slot, sizeSlot);
  }

  public static int cuLinkDestroy(Call call, CUlinkState state) {
    // Removed first, since another thread may be given the same handle as soon as it is free.
    long handle = Pointers.address(state);
    Link link = LINKS.remove(handle);
    if (link != null) {
      call.onFailure(() -> LINKS.put(handle, link));
      call.onSuccess(
          () -> {
            link.outputs.forEach(NativeBlock::markFreed);
            link.storage.close();
          });
    }
    return Cu.cuLinkDestroy(handle);
  }

  private static JitArguments inputOptions(Call call, @Nullable JITOptions options) {
    JitArguments jit = new JitArguments(call, options);
    call.afterwards(jit::readBack);
    return jit;
  }

  /** The link's handle. Its options are read back after the call. */
  private static long handle(Call call, CUlinkState state) {
    long handle = Pointers.address(state);
    Link link = LINKS.get(handle);
    if (link != null) {
      call.afterwards(link.options::readBack);
    }
    return handle;
  }
}

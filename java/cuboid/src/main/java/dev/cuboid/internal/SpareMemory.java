package dev.cuboid.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;

/**
 * Device memory that Cuboid keeps for later, and gives back when a driver call runs out. The
 * objects and the raw layer know nothing of each other, but share the device, so they meet here.
 */
public final class SpareMemory {
  /** The driver's {@code CUDA_ERROR_OUT_OF_MEMORY}. */
  private static final int OUT_OF_MEMORY = 2;

  private static final Set<Keeper> KEEPERS = ConcurrentHashMap.newKeySet();

  /** Something that keeps memory which nobody is using. */
  public interface Keeper {
    /** Frees that memory, and returns whether there was any. */
    boolean freeSpareMemory();
  }

  private SpareMemory() {}

  public static void register(Keeper keeper) {
    KEEPERS.add(keeper);
  }

  public static void unregister(Keeper keeper) {
    KEEPERS.remove(keeper);
  }

  /** Makes a driver call, once more if that ran out of memory and some could be freed. */
  public static int callWithRoom(IntSupplier call) {
    int code = call.getAsInt();
    return madeRoomAfter(code) ? call.getAsInt() : code;
  }

  /** Frees the spare memory if a driver's code asks for it. Returns whether to call again. */
  public static boolean madeRoomAfter(int code) {
    boolean madeRoom = false;
    if (code == OUT_OF_MEMORY) {
      for (Keeper keeper : KEEPERS) {
        madeRoom |= keeper.freeSpareMemory();
      }
    }
    return madeRoom;
  }
}

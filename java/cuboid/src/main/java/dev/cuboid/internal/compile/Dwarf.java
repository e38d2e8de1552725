package dev.cuboid.internal.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the debugging information that NVRTC writes into PTX under {@code -G}. It is DWARF 2,
 * spelled out as lists of numbers in two sections. {@code .debug_info} is a tree of entries. Each
 * starts with the number of an abbreviation, and {@code .debug_abbrev} says for each of those which
 * attributes follow, and in which form.
 */
final class Dwarf {
  /** The length, the version, the offset of the abbreviations, and the size of an address. */
  private static final int HEADER_BYTES = 11;

  private static final int PLUS_CONSTANT = 0x23;

  private final Map<Long, Entry> byOffset = new HashMap<>();

  /** One node of the tree. */
  final class Entry {
    final int tag;
    final List<Entry> children = new ArrayList<>();
    private final Map<Integer, Object> attributes = new HashMap<>();

    private Entry(int tag) {
      this.tag = tag;
    }

    /** Returns an empty string if there is no such attribute. */
    String text(int attribute) {
      return attributes.get(attribute) instanceof String text ? text : "";
    }

    /** Returns -1 if there is no such attribute, or it is no constant. */
    long number(int attribute) {
      Object value = attributes.get(attribute);
      // The offset of a member is an expression that adds a constant to the struct's address.
      if (value instanceof ByteBuffer block && block.limit() > 1 && block.get(0) == PLUS_CONSTANT) {
        return variableLength(block.slice(1, block.limit() - 1));
      }
      return value instanceof Long number ? number : -1;
    }

    @Nullable Entry reference(int attribute) {
      return byOffset.get(number(attribute));
    }

    List<Entry> children(int childTag) {
      return children.stream().filter(child -> child.tag == childTag).toList();
    }
  }

  private record Attribute(int name, int form) {}

  private record Abbreviation(int tag, boolean hasChildren, List<Attribute> attributes) {}

  private Dwarf() {}

  /** Returns all entries, or none if the PTX has no information in a form that is known here. */
  static List<Entry> entriesOf(String ptx) {
    try {
      Dwarf dwarf = new Dwarf();
      dwarf.readTree(section(ptx, ".debug_info"), abbreviations(section(ptx, ".debug_abbrev")));
      return List.copyOf(dwarf.byOffset.values());
    } catch (IllegalArgumentException | BufferUnderflowException unreadable) {
      return List.of();
    }
  }

  /** The bytes of a section. A label's address is left as zero, since types need none. */
  private static ByteBuffer section(String ptx, String name) {
    int start = ptx.indexOf(".section\t" + name);
    int open = start < 0 ? -1 : ptx.indexOf('{', start);
    int close = open < 0 ? -1 : ptx.indexOf('}', open);
    if (close < 0) {
      throw new IllegalArgumentException("no section " + name);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int bits = 0;
    StringTokenizer words = new StringTokenizer(ptx.substring(open + 1, close), " \t\r\n,");
    while (words.hasMoreTokens()) {
      String word = words.nextToken();
      switch (word) {
        case ".b8", ".b16", ".b32", ".b64" -> bits = Integer.parseInt(word.substring(2));
        default -> {
          boolean isNumber = Character.isDigit(word.charAt(0)) || word.charAt(0) == '-';
          long value = isNumber && bits < Long.SIZE ? Long.parseLong(word) : 0;
          for (int shift = 0; shift < bits; shift += Byte.SIZE) {
            bytes.write((int) (value >> shift));
          }
        }
      }
    }
    return ByteBuffer.wrap(bytes.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static Map<Long, Abbreviation> abbreviations(ByteBuffer bytes) {
    Map<Long, Abbreviation> all = new HashMap<>();
    for (long code; (code = variableLength(bytes)) != 0; ) {
      int tag = (int) variableLength(bytes);
      boolean hasChildren = bytes.get() != 0;
      List<Attribute> attributes = new ArrayList<>();
      while (true) {
        Attribute next = new Attribute((int) variableLength(bytes), (int) variableLength(bytes));
        if (next.name() == 0) {
          break;
        }
        attributes.add(next);
      }
      all.put(code, new Abbreviation(tag, hasChildren, attributes));
    }
    return all;
  }

  private void readTree(ByteBuffer bytes, Map<Long, Abbreviation> abbreviations) {
    bytes.position(HEADER_BYTES);
    Deque<Entry> parents = new ArrayDeque<>();
    do {
      long offset = bytes.position();
      long code = variableLength(bytes);
      Abbreviation abbreviation = abbreviations.get(code);
      if (abbreviation != null) {
        Entry entry = new Entry(abbreviation.tag());
        for (Attribute attribute : abbreviation.attributes()) {
          entry.attributes.put(attribute.name(), value(bytes, attribute.form()));
        }
        byOffset.put(offset, entry);
        if (!parents.isEmpty()) {
          parents.getFirst().children.add(entry);
        }
        if (abbreviation.hasChildren()) {
          parents.push(entry);
        }
      } else if (code == 0) {
        parents.poll();
      } else {
        throw new IllegalArgumentException("no abbreviation " + code);
      }
    } while (!parents.isEmpty());
  }

  /** The cases are the standard's constants {@code DW_FORM_*}. */
  private static Object value(ByteBuffer bytes, int form) {
    return switch (form) {
      case 0x0b, 0x0c, 0x11 -> (long) Byte.toUnsignedInt(bytes.get()); // data1, flag, ref1
      case 0x05, 0x12 -> (long) bytes.getChar(); // data2, ref2
      case 0x06, 0x13 -> Integer.toUnsignedLong(bytes.getInt()); // data4, ref4
      case 0x01, 0x07, 0x10, 0x14 -> bytes.getLong(); // addr, data8, ref_addr, ref8
      case 0x0d, 0x0f, 0x15 -> variableLength(bytes); // sdata, udata, ref_udata
      case 0x0a -> block(bytes, Byte.toUnsignedInt(bytes.get())); // block1
      case 0x03 -> block(bytes, bytes.getChar()); // block2
      case 0x04 -> block(bytes, bytes.getInt()); // block4
      case 0x09 -> block(bytes, (int) variableLength(bytes)); // block
      case 0x08 -> string(bytes);
      default -> throw new IllegalArgumentException("unknown form " + form);
    };
  }

  private static ByteBuffer block(ByteBuffer bytes, int length) {
    int start = bytes.position();
    return bytes.position(start + length).slice(start, length);
  }

  private static String string(ByteBuffer bytes) {
    int start = bytes.position();
    int length = 0;
    while (bytes.get() != 0) {
      length++;
    }
    return UTF_8.decode(bytes.slice(start, length)).toString();
  }

  /** LEB128: seven bits in each byte, lowest first, whose top bit says that another follows. */
  private static long variableLength(ByteBuffer bytes) {
    long value = 0;
    byte next;
    int shift = 0;
    do {
      next = bytes.get();
      value |= (next & 0x7fL) << shift;
      shift += 7;
    } while (next < 0);
    return value;
  }
}

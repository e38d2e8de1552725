import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a jar's exported API as a listing, or checks that the jar still has all that one lists.
 * Additions pass, apart from abstract methods that users' own classes would have to implement.
 *
 * <p>Arguments: {@code check} or {@code update}, the listing, the jar, and its class path.
 */
final class ApiListing {
  /**
   * The thousands of constants here are left out. They are checked against NVIDIA's headers and
   * JCuda's names.
   */
  private static final String RAW_LAYER = "dev.cuboid.jcuda.";

  private static final String INDENT = "  ";
  private static final String TO_IMPLEMENT = "abstract ";

  public static void main(String[] arguments) throws Exception {
    Path listing = Path.of(arguments[1]);
    Map<String, Set<String>> api = describe(Path.of(arguments[2]), arguments[3]);
    if (arguments[0].equals("update")) {
      write(api, listing);
      return;
    }
    List<String> breaks = compare(read(listing), api);
    if (!breaks.isEmpty()) {
      breaks.forEach(System.err::println);
      System.err.println("That breaks " + listing + ". If it is meant, run ./dev updateApi.");
      System.exit(1);
    }
  }

  private static List<String> compare(Map<String, Set<String>> old, Map<String, Set<String>> now) {
    List<String> breaks = new ArrayList<>();
    old.forEach(
        (type, members) -> {
          Set<String> current = now.get(type);
          if (current == null) {
            breaks.add("gone or changed: " + type);
            return;
          }
          members.stream()
              .filter(member -> !current.contains(member))
              .forEach(member -> breaks.add("gone or changed: " + member + ", of " + type));
          current.stream()
              .filter(member -> member.startsWith(TO_IMPLEMENT) && !members.contains(member))
              .forEach(member -> breaks.add("new: " + member + ", of " + type));
        });
    return breaks;
  }

  private static void write(Map<String, Set<String>> api, Path listing) throws IOException {
    var text = new StringBuilder();
    api.forEach(
        (type, members) -> {
          text.append(type).append('\n');
          members.forEach(member -> text.append(INDENT).append(member).append('\n'));
        });
    Files.writeString(listing, text);
  }

  private static Map<String, Set<String>> read(Path listing) throws IOException {
    Map<String, Set<String>> api = new TreeMap<>();
    Set<String> members = new TreeSet<>();
    for (String line : Files.readAllLines(listing)) {
      if (line.startsWith(INDENT)) {
        members.add(line.strip());
      } else {
        members = new TreeSet<>();
        api.put(line, members);
      }
    }
    return api;
  }

  private static Map<String, Set<String>> describe(Path jar, String classPath) throws Exception {
    List<URL> urls = new ArrayList<>(List.of(jar.toUri().toURL()));
    for (String entry : classPath.split(File.pathSeparator)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    ModuleReference module = ModuleFinder.of(jar).findAll().iterator().next();
    Map<String, Set<String>> api = new TreeMap<>();
    try (var loader = new URLClassLoader(urls.toArray(URL[]::new));
        ModuleReader reader = module.open()) {
      for (String file : reader.list().filter(it -> it.matches("[^-]+\\.class")).toList()) {
        String name = file.replaceFirst("\\.class$", "").replace('/', '.');
        if (isExported(module.descriptor(), name.substring(0, name.lastIndexOf('.')))) {
          Class<?> type = Class.forName(name, false, loader);
          if (isVisible(type)) {
            api.put(name + " " + modifiers(type) + kind(type), members(type));
          }
        }
      }
    }
    return api;
  }

  private static boolean isExported(ModuleDescriptor module, String packageName) {
    if (module.isAutomatic()) {
      return !packageName.contains(".internal");
    }
    return module.exports().stream()
        .anyMatch(export -> !export.isQualified() && export.source().equals(packageName));
  }

  private static boolean isVisible(Class<?> type) {
    Class<?> outer = type.getEnclosingClass();
    return isVisible(type.getModifiers()) && (outer == null || isVisible(outer));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  private static String modifiers(Class<?> type) {
    int shown = type.isInterface() || type.isEnum() ? 0 : Modifier.FINAL | Modifier.ABSTRACT;
    return words(type.getModifiers() & shown) + (type.isSealed() ? "sealed " : "");
  }

  private static String kind(Class<?> type) {
    String kind = type.isInterface() ? "interface" : type.isEnum() ? "enum" : "class";
    return kind + list("<", type.getTypeParameters(), ">");
  }

  private static Set<String> members(Class<?> type) {
    Set<String> members = new TreeSet<>();
    Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
        .filter(parent -> parent != Object.class && !type.isEnum())
        .forEach(parent -> members.add("is " + name(parent)));
    for (Field field : type.getDeclaredFields()) {
      int modifiers = field.getModifiers();
      boolean isRawConstant = Modifier.isStatic(modifiers) && type.getName().startsWith(RAW_LAYER);
      if (isVisible(modifiers) && !isRawConstant) {
        String words = words(modifiers & (Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL));
        members.add(words + name(field.getGenericType()) + " " + field.getName());
      }
    }
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (isVisible(constructor.getModifiers())) {
        members.add(
            words(constructor.getModifiers() & Modifier.PROTECTED)
                + "new"
                + parameters(constructor.getGenericParameterTypes(), constructor.isVarArgs())
                + list(" throws ", constructor.getGenericExceptionTypes(), ""));
      }
    }
    for (Method method : type.getDeclaredMethods()) {
      if (isVisible(method.getModifiers()) && !method.isSynthetic() && !isImplied(method)) {
        members.add(describe(method));
      }
    }
    return members;
  }

  /** Whether every object, or every enum, has it. */
  private static boolean isImplied(Method method) {
    String names = method.getDeclaringClass().isEnum() ? "values|valueOf|" : "";
    return method.getName().matches(names + "toString|equals|hashCode");
  }

  private static String describe(Method method) {
    Class<?> owner = method.getDeclaringClass();
    boolean isExtensible = !owner.isSealed() && !Modifier.isFinal(owner.getModifiers());
    int modifiers = method.getModifiers();
    int shown = Modifier.PROTECTED | Modifier.STATIC | (isExtensible ? Modifier.FINAL : 0);
    return (isExtensible && Modifier.isAbstract(modifiers) ? TO_IMPLEMENT : "")
        + words(modifiers & shown)
        + list("<", method.getTypeParameters(), "> ")
        + name(method.getGenericReturnType())
        + " "
        + method.getName()
        + parameters(method.getGenericParameterTypes(), method.isVarArgs())
        + list(" throws ", method.getGenericExceptionTypes(), "");
  }

  private static String parameters(Type[] types, boolean isVarArgs) {
    String list = list("", types, "");
    return "(" + (isVarArgs ? list.replaceFirst("\\[]$", "...") : list) + ")";
  }

  private static String list(String before, Type[] types, String after) {
    return types.length == 0
        ? ""
        : Arrays.stream(types)
            .map(ApiListing::name)
            .collect(Collectors.joining(", ", before, after));
  }

  /** Without packages, which would be most of the listing. */
  private static String name(Type type) {
    return type.getTypeName().replaceAll("\\b([a-z][a-z0-9]*\\.)+", "");
  }

  private static String words(int modifiers) {
    return modifiers == 0 ? "" : Modifier.toString(modifiers) + " ";
  }
}

//! The public classes for enums, handles and structs.

use super::members::{Member, classes, members};
use super::{is_primitive, package, source_file};
use crate::text::{emit, list};
use crate::{Alias, Api, Enum, Handle, Kind, Record, SourceFile, Tags};

pub(super) fn sources(api: &Api) -> Vec<SourceFile> {
    let handles = api.handles.iter().filter(|it| !it.tags.has("omit"));
    let mut files: Vec<_> = api.enums.iter().map(enumeration).collect();
    files.extend(handles.map(handle));
    files.extend(classes(api).into_iter().map(|it| structure(api, it)));
    files.extend(api.aliases.iter().filter_map(|it| alias(api, it)));
    files
}

fn enumeration(enumeration: &Enum) -> SourceFile {
    let name = &enumeration.name;
    let mut out = format!("/** The values of {{@code {name}}}. */\npublic final class {name} {{\n");
    let mut named = Vec::new();
    for constant in &enumeration.values {
        let value = constant.value as i32;
        if constant.tags.has("retired") {
            emit!(out, "  /** No longer in CUDA's headers. */");
        }
        emit!(
            out,
            "  public static final int {} = {value};",
            constant.name
        );
        if named.iter().all(|&(_, earlier)| earlier != value) {
            named.push((&constant.name, value));
        }
    }
    emit!(out, "\n  private {name}() {{}}\n");
    emit!(out, "  /** Returns the name of a value, for messages. */");
    emit!(
        out,
        "  public static String stringFor(int value) {{\n    switch (value) {{"
    );
    for (constant, _) in &named {
        emit!(out, "      case {constant}: return \"{constant}\";");
    }
    let unknown = if enumeration.tags.has("flags") {
        format!("Descriptions.flags(\"{name}\", value, {name}::stringFor)")
    } else {
        format!("Descriptions.invalid(\"{name}\", value)")
    };
    emit!(out, "      default: return {unknown};\n    }}\n  }}\n}}");
    source_file(package(enumeration.library), name, &out)
}

fn handle(handle: &Handle) -> SourceFile {
    let name = &handle.name;
    let mut out = format!(
        "/** A {{@code {name}}}. Calls that produce one write it into an instance. */
public class {name} extends NativePointerObject {{
  /** Creates the null handle. */
  public {name}() {{}}
"
    );
    for twin in handle.tags.arguments("from") {
        emit!(
            out,
            "\n  /** Refers to the same object as a handle of the other API. */"
        );
        emit!(
            out,
            "  public {name}({twin} other) {{\n    super(other);\n  }}"
        );
    }
    emit!(out, "}}");
    source_file(package(handle.library), name, &out)
}

fn structure(api: &Api, record: &Record) -> SourceFile {
    let name = &record.name;
    let members = members(api, record);
    let mut out = format!(
        "/** The struct {{@code {name}}}. Calls copy it when they are made. */
@NullUnmarked
public class {name} {{
"
    );
    for member in &members {
        if !member.conditions.is_empty() {
            let conditions = member.conditions.join(" and ");
            let conditions = conditions.replace("value.", "").replace("CuConst.", "");
            emit!(out, "  /** Used when {{@code {conditions}}}. */");
        }
        let ty = member.java_type(api);
        emit!(
            out,
            "  public {ty} {}{};",
            member.name,
            initialiser(api, member, &ty)
        );
    }
    constructors(&mut out, api, name, &record.tags, &members);
    let mut fields = String::new();
    for Member { name, field, .. } in &members {
        if field.tags.has("string") {
            string_accessors(&mut out, name);
            fields += &format!(", \"{name}\", CharArrays.decode({name})");
        } else {
            fields += &format!(", \"{name}\", {name}");
        }
    }
    emit!(
        out,
        "
  @Override
  public String toString() {{
    return Descriptions.oneLine(this{fields});
  }}

  /** Returns the fields, one to a line. */
  public String toFormattedString() {{
    return Descriptions.manyLines(this{fields});
  }}
}}"
    );
    source_file(package(record.library), name, &out)
}

/// Fields start as empty objects, so that they can be filled in or passed as out-parameters.
fn initialiser(api: &Api, member: &Member, ty: &str) -> String {
    let field = member.field;
    if let Some(value) = field.tags.argument("initial") {
        return format!(" = {value}");
    }
    match (api.kind(&field.ty.name), field.inline_length) {
        (_, Some(length)) => format!(" = new {}[{length}]", ty.trim_end_matches("[]")),
        _ if is_primitive(ty) || ty == "Object" => String::new(),
        (Kind::Void, _) if field.ty.pointers == 1 => format!(" = new {ty}()"),
        (Kind::Handle(_) | Kind::Record(_), _) if field.ty.pointers == 0 => {
            format!(" = new {ty}()")
        }
        _ => String::new(),
    }
}

fn constructors(out: &mut String, api: &Api, class: &str, tags: &Tags, members: &[Member]) {
    emit!(
        out,
        "\n  /** Creates an instance with every field at its default. */\n  public {class}() {{}}"
    );
    let names = tags.arguments("constructor");
    if names.is_empty() {
        return;
    }
    constructor(out, class, names, |name| {
        let member = members.iter().find(|member| member.name == name);
        let member = member.unwrap_or_else(|| panic!("{class} has no field {name}"));
        member.java_type(api)
    });
    if tags.has("narrow") {
        constructor(out, class, names, |_| "int".to_owned());
    }
}

fn constructor(out: &mut String, class: &str, names: &[String], ty: impl Fn(&str) -> String) {
    let parameters = list(names, |name| format!("{} {name}", ty(name)));
    emit!(out, "\n  /** Creates an instance with these fields set. */");
    emit!(out, "  public {class}({parameters}) {{");
    for name in names {
        emit!(out, "    this.{name} = {name};");
    }
    emit!(out, "  }}");
}

/// A getter and a setter for a C string that lies inside the struct.
fn string_accessors(out: &mut String, field: &str) {
    let property = field[..1].to_uppercase() + &field[1..];
    emit!(
        out,
        "
  /** Returns {{@link #{field}}} as text. */
  public String get{property}() {{
    return CharArrays.decode({field});
  }}

  /** Sets {{@link #{field}}} to as much of a text as fits. */
  public void set{property}(String text) {{
    CharArrays.encode(text, {field});
  }}"
    );
}

/// Another name for a struct is a subclass. One for a number needs no class.
fn alias(api: &Api, alias: &Alias) -> Option<SourceFile> {
    let Kind::Record(record) = api.kind(&alias.name) else {
        return None;
    };
    let (name, target) = (&alias.name, &record.name);
    let mut out = format!("/** Another name for {{@link {target}}}. */\n@NullUnmarked\n");
    out += &format!("public class {name} extends {target} {{");
    constructors(&mut out, api, name, &alias.tags, &members(api, record));
    emit!(out, "}}");
    Some(source_file(package(alias.library), name, &out))
}

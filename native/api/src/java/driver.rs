//! `JCudaDriver`: one static method for each driver function.

use super::arguments::argument;
use super::{is_primitive, java_type, package, source_file};
use crate::text::{emit, list};
use crate::{Api, Constant, Function, Kind, Library, SourceFile, Variable, c};

const HEAD: &str = r#"/**
 * The CUDA driver API, call for call.
 *
 * <p>Methods return the driver's result code, or throw {@link CudaException} for a failure once
 * {@link #setExceptionsEnabled} is on. Either way, a null required argument is a {@link
 * NullPointerException}, and memory too small for a call is an {@link IllegalArgumentException}.
 * Handles are mutable out-parameters, and scalar outputs are one-element arrays.
 *
 * <p>The current context belongs to the operating system's thread, so call from platform threads.
 */
public final class JCudaDriver {
  private JCudaDriver() {}

  /** Chooses whether a failure throws {@link CudaException}. It starts off, and is process-wide. */
  public static void setExceptionsEnabled(boolean enabled) {
    Outcomes.DRIVER.setExceptionsEnabled(enabled);
  }

  /** Logs failed calls from {@link LogLevel#LOG_DEBUG} up, and all from {@code LOG_TRACE} up. */
  public static void setLogLevel(LogLevel level) {
    Outcomes.DRIVER.setLogLevel(level);
  }

  /** Rounds {@code value} up to a multiple of {@code alignment}, which is a power of two. */
  public static int align(int value, int alignment) {
    return (value + alignment - 1) & -alignment;
  }
"#;

pub(super) fn source(api: &Api) -> SourceFile {
    let mut out = HEAD.to_owned();
    for it in api
        .constants
        .iter()
        .filter(|it| it.library == Library::Driver)
    {
        constant(&mut out, api, it);
    }
    for function in api
        .functions_of(Library::Driver)
        .filter(|it| !it.tags.has("omit"))
    {
        let types: Vec<_> = function
            .parameters
            .iter()
            .map(|it| java_type(api, it))
            .collect();
        let default_name = [function.unversioned_name().to_owned()];
        let names = match function.tags.arguments("java") {
            [] => &default_name,
            names => names,
        };
        for name in names {
            javadoc(&mut out, function, "Calls", function);
            method(&mut out, api, function, name, &types);
        }
    }
    for function in &api.java_methods {
        let types: Vec<_> = function
            .parameters
            .iter()
            .map(|it| it.ty.name.clone())
            .collect();
        let underlying = function.tags.argument("from").unwrap_or(&function.name);
        let underlying = api
            .functions
            .iter()
            .rfind(|it| it.unversioned_name() == underlying);
        let underlying = underlying.unwrap_or_else(|| panic!("{} needs @from", function.name));
        javadoc(&mut out, function, "Adapts its arguments to", underlying);
        method(&mut out, api, function, &function.name, &types);
    }
    emit!(out, "}}");
    source_file(package(Library::Driver), "JCudaDriver", &out)
}

pub(super) fn constant(out: &mut String, api: &Api, constant: &Constant) {
    let (name, value) = (&constant.name, constant.value);
    let ty = match api.kind(&constant.ty.name) {
        Kind::Scalar(_) => return emit!(out, "\n  public static final int {name} = {value};"),
        Kind::Void => "Pointer",
        _ => &constant.ty.name,
    };
    emit!(
        out,
        "\n  public static final {ty} {name} = Interop.wrap(new {ty}(), {value});"
    );
}

fn javadoc(out: &mut String, function: &Function, verb: &str, underlying: &Function) {
    let page = function.group.replace('_', "__");
    emit!(
        out,
        "
  /**
   * {verb} {{@code {}}}.
   *
   * @see <a href=\"https://docs.nvidia.com/cuda/cuda-driver-api/group__{page}.html\">NVIDIA's reference</a>
   */",
        c::declare(underlying, &underlying.name)
    );
}

/// Opens a method, and refuses null for each parameter that requires a value.
pub(super) fn open_method(out: &mut String, function: &Function, name: &str, types: &[String]) {
    let parameters = || function.parameters.iter().zip(types);
    let declared = list(parameters(), |(parameter, ty)| declaration(parameter, ty));
    emit!(out, "  public static int {name}({declared}) {{");
    for (parameter, ty) in parameters() {
        if !parameter.nullable && !is_primitive(ty) {
            emit!(
                out,
                "    Objects.requireNonNull({0}, \"{name}: {0} is null\");",
                parameter.name
            );
        }
    }
}

fn method(out: &mut String, api: &Api, function: &Function, name: &str, types: &[String]) {
    open_method(out, function, name, types);
    let invocation = match function.tags.argument("via") {
        Some(class) => {
            let arguments = list(&function.parameters, |it| it.name.clone());
            format!("{class}.{name}(call, {arguments})")
        }
        None => {
            let arguments = list(&function.parameters, |it| argument(api, function, it));
            format!("Cu.{}({arguments})", function.name)
        }
    };
    emit!(
        out,
        "    try (Call call = Call.open(\"{name}\")) {{
      return Outcomes.DRIVER.report(\"{name}\", call.finish({invocation}));
    }}
  }}"
    );
}

fn declaration(parameter: &Variable, ty: &str) -> String {
    let name = &parameter.name;
    match ty.find('[') {
        _ if !parameter.nullable => format!("{ty} {name}"),
        Some(bracket) => format!("{} @Nullable {} {name}", &ty[..bracket], &ty[bracket..]),
        None => format!("@Nullable {ty} {name}"),
    }
}

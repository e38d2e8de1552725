//! The unexported classes that mirror C: native methods, constants and struct layouts.

use super::source_file;
use crate::text::{emit, list};
use crate::{Api, Function, Kind, Library, SourceFile};

pub(crate) const PACKAGE: &str = "dev.cuboid.internal.natives";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NativeClass {
    Driver,
    InContext,
    Nvrtc,
}

impl NativeClass {
    pub const ALL: [Self; 3] = [Self::Driver, Self::InContext, Self::Nvrtc];

    pub fn name(self) -> &'static str {
        match self {
            Self::Driver => "Cu",
            Self::InContext => "CuInContext",
            Self::Nvrtc => "Nvrtc",
        }
    }

    fn summary(self) -> &'static str {
        match self {
            Self::Driver => "The driver's functions, run in the thread's current context.",
            Self::InContext => "Driver functions that push a context, check its id, run and pop.",
            Self::Nvrtc => "NVRTC's functions.",
        }
    }

    pub fn functions(self, api: &Api) -> impl Iterator<Item = &Function> {
        api.functions.iter().filter(move |function| match self {
            Self::Driver => function.library == Library::Driver,
            Self::InContext => function.tags.has("context"),
            Self::Nvrtc => function.library == Library::Nvrtc,
        })
    }
}

pub(super) fn sources(api: &Api) -> Vec<SourceFile> {
    let mut files = Vec::from(NativeClass::ALL.map(|class| methods(api, class)));
    files.extend([constants(api), runtime_constants(api), layouts(api)]);
    files
}

fn utility_class(name: &str, summary: &str, members: &str) -> SourceFile {
    let body = format!(
        "/** {summary} */\n@SuppressWarnings(\"all\")\npublic final class {name} {{\n  \
         private {name}() {{}}\n\n{members}}}\n"
    );
    source_file(PACKAGE, name, &body)
}

fn methods(api: &Api, class: NativeClass) -> SourceFile {
    let mut out = String::new();
    for function in class.functions(api) {
        let own = function.parameters.iter();
        let own = own.map(|it| format!("{} {}", api.primitive(&it.ty), it.name));
        let context = (class == NativeClass::InContext)
            .then(|| "long withinContext, long withinContextId".to_owned());
        let parameters = list(context.into_iter().chain(own), |it| it);
        let (result, name) = (api.primitive(&function.result), &function.name);
        emit!(out, "  public static native {result} {name}({parameters});");
    }
    utility_class(class.name(), class.summary(), &out)
}

fn constants(api: &Api) -> SourceFile {
    let mut out = String::new();
    for it in api.all_constants().filter(|it| it.library.is_native()) {
        let (ty, name, value) = (api.primitive(&it.ty), &it.name, it.value as i32);
        emit!(out, "  public static final {ty} {name} = {value};");
    }
    utility_class("CuConst", "Every constant, under its C name.", &out)
}

/// `JCuda` has these too, but the runtime's own classes lie below it and must not name it.
fn runtime_constants(api: &Api) -> SourceFile {
    let mut out = String::new();
    for it in &api.constants {
        if it.library == Library::Runtime && matches!(api.kind(&it.ty.name), Kind::Scalar(_)) {
            emit!(out, "  public static final int {} = {};", it.name, it.value);
        }
    }
    utility_class("RuntimeConst", "The runtime's plain constants.", &out)
}

fn layouts(api: &Api) -> SourceFile {
    let mut out = String::new();
    let records = api.records.iter();
    for record in records.filter(|it| !it.is_nested && it.library.is_native()) {
        let size = api.layout(&record.name).size;
        emit!(out, "  public static final class {} {{", record.name);
        emit!(out, "    public static final int SIZE = {size};");
        for placed in api.placed_fields(record) {
            if !placed.field.is_reserved() {
                let (name, offset) = (placed.path.join("_"), placed.offset);
                emit!(out, "    public static final int {name} = {offset};");
            }
        }
        emit!(out, "  }}");
    }
    utility_class(
        "CuLayout",
        "The size of each struct and the offsets of its fields.",
        &out,
    )
}

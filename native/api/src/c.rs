//! Generates C: prototypes for documentation, and a file that compiles against NVIDIA's headers
//! only if the description agrees with them.

use crate::text::{emit, list};
use crate::{Api, Function, Library, Record, Scalar, SourceFile, Tags, Type};

const PROLOGUE: &str = "#include <stddef.h>
#include <cuda.h>
#include <cudaGL.h>
#include <cudaTypedefs.h>
#include <nvrtc.h>
#define SAME_TYPE(what, a, b) _Static_assert(__builtin_types_compatible_p(a, b), what);
#define SAME_VALUE(what, a, b) _Static_assert((long long) (a) == (long long) (b), what);
#define SPELL(name) #name
#define EXACT_SYMBOL(name) SAME_VALUE(\"symbol \" #name, sizeof(#name), sizeof(SPELL(name)))
";

/// All that `cudaGL.h` needs of OpenGL.
const GL_HEADER: &str = "typedef unsigned int GLuint;\ntypedef unsigned int GLenum;\n";

/// `check.c`, and what it includes apart from the headers of CUDA and NVRTC.
pub fn header_check(api: &Api) -> Vec<SourceFile> {
    let checked = |library: Library, tags: &Tags| {
        library.is_native() && !tags.has("retired") && !tags.has("unchecked")
    };
    let mut out = PROLOGUE.to_owned();
    for it in api.enums.iter().filter(|it| it.library.is_native()) {
        if it.tags.has("unchecked") {
            emit!(out, "typedef unsigned {};", it.name);
        }
        emit!(out, "SAME_VALUE(\"size of {0}\", sizeof({0}), 4)", it.name);
    }
    let enums = api.enums.iter().filter(|it| checked(it.library, &it.tags));
    let constants = api.constants.iter().chain(enums.flat_map(|it| &it.values));
    for it in constants.filter(|it| checked(it.library, &it.tags)) {
        emit!(out, "SAME_VALUE(\"{0}\", {0}, {1})", it.name, it.value);
    }
    for it in api
        .handles
        .iter()
        .filter(|it| checked(it.library, &it.tags))
    {
        let size = api.layout(&it.name).size;
        emit!(
            out,
            "SAME_VALUE(\"size of {0}\", sizeof({0}), {size})",
            it.name
        );
    }
    for it in api
        .aliases
        .iter()
        .filter(|it| checked(it.library, &it.tags))
    {
        emit!(
            out,
            "SAME_TYPE(\"{0}\", {0}, {1})",
            it.name,
            spell(&it.target)
        );
    }
    for it in &api.callbacks {
        if checked(it.library, &it.tags) {
            emit!(
                out,
                "SAME_TYPE(\"{0}\", {0}, {1})",
                it.name,
                declare(it, "(*)")
            );
        } else if it.library.is_native() {
            emit!(out, "typedef {};", declare(it, &format!("(*{})", it.name)));
        }
    }
    for it in api
        .records
        .iter()
        .filter(|it| checked(it.library, &it.tags) && !it.is_nested)
    {
        check_record(&mut out, api, it);
    }
    emit!(out, "#include <cudaProfilerTypedefs.h>");
    for it in &api.functions {
        check_function(&mut out, it);
    }
    let files = [
        ("check.c", out),
        ("GL/gl.h", GL_HEADER.to_owned()),
        // The wheel lacks this header, and cudaProfilerTypedefs.h includes it.
        ("cudaProfiler.h", String::new()),
    ];
    Vec::from(files.map(|(path, text)| SourceFile {
        path: path.to_owned(),
        text,
    }))
}

fn check_record(out: &mut String, api: &Api, record: &Record) {
    let (name, layout) = (&record.name, api.layout(&record.name));
    emit!(
        out,
        "SAME_VALUE(\"size of {name}\", sizeof({name}), {})",
        layout.size
    );
    emit!(
        out,
        "SAME_VALUE(\"alignment of {name}\", _Alignof({name}), {})",
        layout.align
    );
    for placed in api.placed_fields(record) {
        let (path, offset, field) = (placed.path.join("."), placed.offset, placed.field);
        emit!(
            out,
            "SAME_VALUE(\"offset of {name}.{path}\", offsetof({name}, {path}), {offset})"
        );
        if api.nested(field).is_none() {
            let length = field.inline_length.map(|length| format!("[{length}]"));
            let ty = spell(&field.ty) + &length.unwrap_or_default();
            emit!(
                out,
                "SAME_TYPE(\"type of {name}.{path}\", __typeof__((({name}*) 0)->{path}), {ty})"
            );
        }
    }
}

fn check_function(out: &mut String, function: &Function) {
    let name = &function.name;
    let theirs = match function.tags.argument("typedef") {
        Some(version) => format!("PFN_{}_v{version}", function.unversioned_name()),
        None => {
            // A name that the header redefines would pass here, yet bind an older symbol.
            emit!(out, "EXACT_SYMBOL({name})");
            format!("__typeof__(&{name})")
        }
    };
    emit!(
        out,
        "SAME_TYPE(\"{name}\", {theirs}, {})",
        declare(function, "(*)")
    );
}

/// A declaration of something with this function's type, under the given declarator.
pub(crate) fn declare(function: &Function, declarator: &str) -> String {
    let parameters = list(&function.parameters, |it| {
        format!("{} {}", spell(&it.ty), it.name)
    });
    let parameters = if parameters.is_empty() {
        "void"
    } else {
        &parameters
    };
    format!("{} {declarator}({parameters})", spell(&function.result))
}

fn spell(ty: &Type) -> String {
    let name = Scalar::named(&ty.name).map_or(ty.name.as_str(), |scalar| scalar.c);
    let qualifier = if ty.is_const { "const " } else { "" };
    if ty.inner_pointer_is_const {
        return format!("{qualifier}{name}* const*");
    }
    format!("{qualifier}{name}{}", "*".repeat(ty.pointers))
}

//! The body of `cuboid-sys`: types, constants and lazily resolved functions.

use super::{identifier, parameter_names, signature, spell};
use crate::text::emit;
use crate::{Api, Function, Library, Record};

pub fn sys(api: &Api) -> String {
    let mut out = String::new();
    for handle in api.handles.iter().filter(|it| it.library.is_native()) {
        let name = &handle.name;
        match &handle.integer {
            Some(integer) => emit!(out, "pub type {name} = {};", spell(integer)),
            None => {
                emit!(
                    out,
                    "#[repr(C)] pub struct {name}_st {{ _opaque: [u8; 0] }}"
                );
                emit!(out, "pub type {name} = *mut {name}_st;");
            }
        }
    }
    for alias in api.aliases.iter().filter(|it| it.library.is_native()) {
        emit!(out, "pub type {} = {};", alias.name, spell(&alias.target));
    }
    for it in api.enums.iter().filter(|it| it.library.is_native()) {
        emit!(out, "pub type {} = {};", it.name, spell(&it.base));
    }
    for it in api.all_constants().filter(|it| it.library.is_native()) {
        let (name, ty, value) = (&it.name, spell(&it.ty), it.value);
        emit!(out, "pub const {name}: {ty} = {value}_i64 as {ty};");
    }
    for it in api.callbacks.iter().filter(|it| it.library.is_native()) {
        let (name, signature) = (&it.name, signature(it));
        emit!(
            out,
            "pub type {name} = Option<unsafe extern \"C\" fn{signature}>;"
        );
    }
    for it in api.records.iter().filter(|it| it.library.is_native()) {
        record(&mut out, api, it);
    }
    for it in &api.functions {
        function(&mut out, it);
    }
    error_names(&mut out, api);
    out
}

fn record(out: &mut String, api: &Api, record: &Record) {
    let name = &record.name;
    let layout = api.layout(name);
    let keyword = if record.is_union { "union" } else { "struct" };
    emit!(
        out,
        "#[repr(C, align({}))] #[derive(Clone, Copy)]",
        layout.align
    );
    emit!(out, "pub {keyword} {name} {{");
    for field in &record.fields {
        let (name, ty) = (identifier(&field.name), spell(&field.ty));
        match field.inline_length {
            Some(length) => emit!(out, "    pub {name}: [{ty}; {length}],"),
            None => emit!(out, "    pub {name}: {ty},"),
        }
    }
    emit!(
        out,
        "}}
impl Default for {name} {{
    fn default() -> Self {{
        // SAFETY: zero is a valid value of every C type.
        unsafe {{ ::core::mem::zeroed() }}
    }}
}}
const _: () = assert!(size_of::<{name}>() == {});",
        layout.size
    );
}

fn function(out: &mut String, function: &Function) {
    let (name, signature) = (&function.name, signature(function));
    let arguments = parameter_names(function).join(", ");
    let library = match function.library {
        Library::Nvrtc => "NVRTC",
        _ => "DRIVER",
    };
    let failure = match function.result.pointers {
        0 => "Err(code) => code",
        _ => "Err(_) => ::core::ptr::null()",
    };
    emit!(
        out,
        "#[inline]
pub unsafe fn {name}{signature} {{
    static SYMBOL: Symbol<unsafe extern \"C\" fn{signature}> = Symbol::new(c\"{name}\");
    match SYMBOL.resolve(&{library}) {{
        // SAFETY: the caller keeps the contract of the C function.
        Ok(resolved) => unsafe {{ resolved({arguments}) }},
        {failure},
    }}
}}"
    );
}

fn error_names(out: &mut String, api: &Api) {
    let mut arms = String::new();
    let codes = api.all_constants().filter(|it| it.ty.name == "CUresult");
    for code in codes.filter(|it| !it.tags.has("retired")) {
        emit!(arms, "        {0} => Some(c\"{0}\"),", code.name);
    }
    emit!(
        out,
        "/// The name of a result code, such as `CUDA_ERROR_INVALID_VALUE`.
pub fn error_name(code: CUresult) -> Option<&'static ::core::ffi::CStr> {{
    match code {{
{arms}        _ => None,
    }}
}}"
    );
}

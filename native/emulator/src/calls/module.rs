//! Loading and linking modules, and finding things in them.

use std::ffi::CString;

use super::prelude::*;
use crate::state::jit_log::JitLog;
use crate::state::module::{Linker, Module, decode, ptx_text};

fn load(
    driver: &mut Locked,
    out: Ptr<CUmodule>,
    image: impl FnOnce() -> Result<Vec<u8>>,
) -> Result {
    driver.current()?;
    out.check()?;
    let code = driver.unlocked(|| decode(&ptx_text(&image()?)?))?;
    out.write(driver.add_module(code)?.handle())
}

fn read_file(path: Ptr<c_char>) -> Result<Vec<u8>> {
    let path = path.read_text()?;
    std::fs::read(&path)
        .map_err(|cause| Error::new(CUDA_ERROR_FILE_NOT_FOUND, format!("{path}: {cause}")))
}

pub fn cuModuleLoad(driver: &mut Locked, out: Ptr<CUmodule>, path: Ptr<c_char>) -> Result {
    load(driver, out, || read_file(path))
}

pub fn cuModuleLoadData(driver: &mut Locked, out: Ptr<CUmodule>, image: Ptr<c_void>) -> Result {
    // A binary image has its magic number before its first zero, which is all that we need of it.
    load(driver, out, || image.cast().read_bytes())
}

pub fn cuModuleLoadFatBinary(
    driver: &mut Locked,
    out: Ptr<CUmodule>,
    image: Ptr<c_void>,
) -> Result {
    cuModuleLoadData(driver, out, image)
}

pub fn cuModuleLoadDataEx(
    driver: &mut Locked,
    out: Ptr<CUmodule>,
    image: Ptr<c_void>,
    count: u32,
    options: Ptr<CUjit_option>,
    values: Ptr<*mut c_void>,
) -> Result {
    JitLog::read(count, options, values)?.report(cuModuleLoadData(driver, out, image))
}

pub fn cuModuleUnload(driver: &mut Locked, id: Id<Module>) -> Result {
    let context = driver.module(id)?.context;
    driver.prepare_to_free(context)?;
    driver.remove_module(id)
}

pub fn cuModuleGetLoadingMode(_: &mut Locked, out: Ptr<CUmoduleLoadingMode>) -> Result {
    out.write(CU_MODULE_EAGER_LOADING)
}

fn position<'a>(
    kind: &str,
    names: impl IntoIterator<Item = &'a String>,
    name: Ptr<c_char>,
) -> Result<usize> {
    let name = name.read_text()?;
    ensure!(!name.is_empty());
    let names: Vec<_> = names.into_iter().collect();
    names.iter().position(|&it| *it == name).ok_or_else(|| {
        let detail = format!("the module has no {kind} {name}, only {names:?}");
        Error::new(CUDA_ERROR_NOT_FOUND, detail)
    })
}

pub fn cuModuleGetFunction(
    driver: &mut Locked,
    out: Ptr<CUfunction>,
    id: Id<Module>,
    name: Ptr<c_char>,
) -> Result {
    let module = driver.module(id)?;
    let names = module.code.kernels().iter().map(|it| &it.name);
    out.write(module.functions[position("kernel", names, name)?].handle())
}

pub fn cuModuleGetFunctionCount(driver: &mut Locked, out: Ptr<u32>, id: Id<Module>) -> Result {
    out.write(driver.module(id)?.functions.len() as u32)
}

pub fn cuModuleEnumerateFunctions(
    driver: &mut Locked,
    out: Ptr<CUfunction>,
    capacity: u32,
    id: Id<Module>,
) -> Result {
    let functions = driver.module(id)?.functions.iter().take(capacity as usize);
    functions
        .enumerate()
        .try_for_each(|(index, it)| out.at(index).write(it.handle()))
}

pub fn cuModuleGetGlobal_v2(
    driver: &mut Locked,
    address: Ptr<CUdeviceptr>,
    size: Ptr<usize>,
    id: Id<Module>,
    name: Ptr<c_char>,
) -> Result {
    let module = driver.module(id)?;
    ensure!(!address.is_null() || !size.is_null());
    let text = name.read_text()?;
    ensure!(module.code.kernels().iter().all(|it| it.name != text));
    let names = module.code.variables().iter().map(|it| &it.name);
    let block = &module.variables[position("variable", names, name)?];
    address.write_if_wanted(block.start);
    size.write_if_wanted(block.size());
    Ok(())
}

pub fn cuModuleGetTexRef(
    driver: &mut Locked,
    out: Ptr<CUtexref>,
    id: Id<Module>,
    name: Ptr<c_char>,
) -> Result {
    let module = driver.module(id)?;
    let index = position("texture", module.code.texture_references(), name)?;
    out.write(module.textures[index].handle())
}

pub fn cuModuleGetSurfRef(
    driver: &mut Locked,
    out: Ptr<CUsurfref>,
    id: Id<Module>,
    name: Ptr<c_char>,
) -> Result {
    let module = driver.module(id)?;
    let index = position("surface", module.code.surface_references(), name)?;
    out.write(module.surfaces[index].handle())
}

pub fn cuLinkCreate_v2(
    driver: &mut Locked,
    count: u32,
    options: Ptr<CUjit_option>,
    values: Ptr<*mut c_void>,
    out: Ptr<CUlinkState>,
) -> Result {
    let linker = Linker {
        context: driver.current()?,
        text: String::new(),
        log: JitLog::read(count, options, values)?,
        output: CString::default(),
    };
    out.check()?;
    out.write(driver.linkers.insert(linker).handle())
}

fn add_input(driver: &mut Locked, id: Id<Linker>, kind: CUjitInputType, image: &[u8]) -> Result {
    let linker = driver.linkers.get_mut(id)?;
    ensure!(kind < CU_JIT_NUM_INPUT_TYPES);
    let text = match kind {
        CU_JIT_INPUT_PTX | CU_JIT_INPUT_CUBIN | CU_JIT_INPUT_FATBINARY => ptx_text(image),
        _ => Err(not_emulated("linking anything but PTX")),
    };
    linker.text += &linker.log.report(text)?;
    linker.text.push('\n');
    Ok(())
}

pub fn cuLinkAddData_v2(
    driver: &mut Locked,
    id: Id<Linker>,
    kind: CUjitInputType,
    data: Ptr<c_void>,
    size: usize,
    _name: Ptr<c_char>,
    _count: u32,
    _options: Ptr<CUjit_option>,
    _values: Ptr<*mut c_void>,
) -> Result {
    add_input(driver, id, kind, &data.cast().read_all(size)?)
}

pub fn cuLinkAddFile_v2(
    driver: &mut Locked,
    id: Id<Linker>,
    kind: CUjitInputType,
    path: Ptr<c_char>,
    _count: u32,
    _options: Ptr<CUjit_option>,
    _values: Ptr<*mut c_void>,
) -> Result {
    add_input(driver, id, kind, &read_file(path)?)
}

/// Where a GPU gives a cubin, this gives the joined PTX, which the loader accepts.
pub fn cuLinkComplete(
    driver: &mut Locked,
    id: Id<Linker>,
    image: Ptr<*mut c_void>,
    size: Ptr<usize>,
) -> Result {
    let linker = driver.linkers.get_mut(id)?;
    linker.log.report(decode(&linker.text))?;
    linker.output = CString::new(linker.text.as_str()).unwrap_or_default();
    size.write_if_wanted(linker.output.count_bytes() + 1);
    image.write(linker.output.as_ptr().cast_mut().cast())
}

pub fn cuLinkDestroy(driver: &mut Locked, id: Id<Linker>) -> Result {
    driver.linkers.remove(id).map(drop)
}

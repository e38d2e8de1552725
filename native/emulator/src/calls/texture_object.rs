//! Texture and surface objects.

use super::prelude::*;
use crate::state::texture::{Resource, SurfaceObject, TextureObject, check_texture_flags};

fn read_resource(
    driver: &Locked,
    description: Ptr<CUDA_RESOURCE_DESC>,
) -> Result<(Kept<CUDA_RESOURCE_DESC>, Resource)> {
    let description = description.read()?;
    let resource = Resource::read(&description)?;
    resource.check(driver)?;
    Ok((Kept(description), resource))
}

pub fn cuTexObjectCreate(
    driver: &mut Locked,
    out: Ptr<CUtexObject>,
    resource: Ptr<CUDA_RESOURCE_DESC>,
    sampling: Ptr<CUDA_TEXTURE_DESC>,
    view: Ptr<CUDA_RESOURCE_VIEW_DESC>,
) -> Result {
    let context = driver.current()?;
    out.check()?;
    let (description, mut resource) = read_resource(driver, resource)?;
    let sampling = sampling.read()?;
    check_texture_flags(sampling.flags)?;
    for mode in sampling.addressMode {
        ensure!(
            mode <= CU_TR_ADDRESS_MODE_BORDER,
            "{mode} is no address mode"
        );
    }
    ensure!(sampling.filterMode.max(sampling.mipmapFilterMode) <= CU_TR_FILTER_MODE_LINEAR);
    if !view.is_null() {
        let Resource::Array(array) = resource else {
            return Err(invalid("only an array can have a resource view"));
        };
        resource = Resource::View(array, view.read()?);
        resource.check(driver)?;
    }
    let texture = TextureObject {
        context,
        description,
        resource,
        sampling,
    };
    out.write(driver.textures.insert(texture).number() as CUtexObject)
}

pub fn cuTexObjectDestroy(driver: &mut Locked, handle: CUtexObject) -> Result {
    driver.current()?;
    // A GPU accepts any number here.
    let _ = driver.textures.remove(Id::numbered(handle as usize));
    Ok(())
}

fn texture(driver: &mut Locked, handle: CUtexObject) -> Result<&TextureObject> {
    driver.current()?;
    let found = driver.textures.get(Id::numbered(handle as usize));
    found.map_err(|_| invalid("no such texture object"))
}

pub fn cuTexObjectGetResourceDesc(
    driver: &mut Locked,
    out: Ptr<CUDA_RESOURCE_DESC>,
    handle: CUtexObject,
) -> Result {
    out.write(texture(driver, handle)?.description.0)
}

pub fn cuTexObjectGetTextureDesc(
    driver: &mut Locked,
    out: Ptr<CUDA_TEXTURE_DESC>,
    handle: CUtexObject,
) -> Result {
    out.write(texture(driver, handle)?.sampling)
}

pub fn cuTexObjectGetResourceViewDesc(
    driver: &mut Locked,
    out: Ptr<CUDA_RESOURCE_VIEW_DESC>,
    handle: CUtexObject,
) -> Result {
    match texture(driver, handle)?.resource {
        Resource::View(_, view) => out.write(view),
        // The driver succeeds here too.
        _ => out.write(CUDA_RESOURCE_VIEW_DESC::default()),
    }
}

pub fn cuSurfObjectCreate(
    driver: &mut Locked,
    out: Ptr<CUsurfObject>,
    resource: Ptr<CUDA_RESOURCE_DESC>,
) -> Result {
    let context = driver.current()?;
    out.check()?;
    let (description, Resource::Array(array)) = read_resource(driver, resource)? else {
        return Err(invalid("a surface needs a CUDA array"));
    };
    let surface = SurfaceObject {
        context,
        description,
        array,
    };
    out.write(driver.surfaces.insert(surface).number() as CUsurfObject)
}

pub fn cuSurfObjectDestroy(driver: &mut Locked, handle: CUsurfObject) -> Result {
    driver.current()?;
    // A GPU accepts any number here.
    let _ = driver.surfaces.remove(Id::numbered(handle as usize));
    Ok(())
}

pub fn cuSurfObjectGetResourceDesc(
    driver: &mut Locked,
    out: Ptr<CUDA_RESOURCE_DESC>,
    handle: CUsurfObject,
) -> Result {
    driver.current()?;
    let found = driver.surfaces.get(Id::numbered(handle as usize));
    let surface = found.map_err(|_| invalid("no such surface object"))?;
    out.write(surface.description.0)
}

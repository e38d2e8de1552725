//! Hints about where managed memory should lie, and questions about them.

use super::prelude::*;
use crate::state::advice::{PageAdvice, Place};
use crate::state::settings::MAX_DEVICES;

/// The location that the older calls mean by a device's number.
fn location_of(device: CUdevice) -> CUmemLocation {
    let type_ = match device {
        CU_DEVICE_CPU => CU_MEM_LOCATION_TYPE_HOST,
        _ => CU_MEM_LOCATION_TYPE_DEVICE,
    };
    CUmemLocation { type_, id: device }
}

pub fn cuMemAdvise(
    driver: &mut Locked,
    address: CUdeviceptr,
    size: usize,
    advice: CUmem_advise,
    device: CUdevice,
) -> Result {
    cuMemAdvise_v2(driver, address, size, advice, location_of(device))
}

pub fn cuMemAdvise_v2(
    driver: &mut Locked,
    address: CUdeviceptr,
    size: usize,
    advice: CUmem_advise,
    location: CUmemLocation,
) -> Result {
    driver.current()?;
    ensure!(size > 0, "the size is zero");
    let apply = |change: &dyn Fn(&mut PageAdvice)| {
        driver.with_advice(address, size, |pages| pages.iter_mut().for_each(change))
    };
    // Some advice ignores the location, which then need not be valid.
    match (advice, driver.place(location)) {
        (CU_MEM_ADVISE_SET_READ_MOSTLY, _) => apply(&|page| page.read_mostly = true),
        (CU_MEM_ADVISE_UNSET_READ_MOSTLY, _) => apply(&|page| page.read_mostly = false),
        (CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, _) => apply(&|page| page.preferred = None),
        (_, Err(error)) => Err(error),
        (CU_MEM_ADVISE_SET_PREFERRED_LOCATION, Ok(place)) => {
            apply(&|page| page.preferred = Some(place))
        }
        (CU_MEM_ADVISE_SET_ACCESSED_BY, Ok(place)) => {
            apply(&|page| page.accessed_by |= place.bit())
        }
        (CU_MEM_ADVISE_UNSET_ACCESSED_BY, Ok(place)) => {
            apply(&|page| page.accessed_by &= !place.bit())
        }
        _ => Err(invalid(format!("{advice} is no advice"))),
    }
}

pub fn cuMemPrefetchAsync(
    driver: &mut Locked,
    address: CUdeviceptr,
    size: usize,
    device: CUdevice,
    stream: Id<Stream>,
) -> Result {
    cuMemPrefetchAsync_v2(driver, address, size, location_of(device), 0, stream)
}

pub fn cuMemPrefetchAsync_v2(
    driver: &mut Locked,
    address: CUdeviceptr,
    size: usize,
    location: CUmemLocation,
    flags: u32,
    stream: Id<Stream>,
) -> Result {
    ensure!(flags == 0);
    let place = driver.place(location)?;
    driver.find_stream(stream)?;
    driver.with_advice(address, size, |pages| {
        pages
            .iter_mut()
            .for_each(|page| page.prefetched_to = Some(place));
    })
}

pub fn cuStreamAttachMemAsync(
    driver: &mut Locked,
    stream: Id<Stream>,
    address: CUdeviceptr,
    size: usize,
    flags: u32,
) -> Result {
    ensure!(matches!(
        flags,
        CU_MEM_ATTACH_GLOBAL | CU_MEM_ATTACH_HOST | CU_MEM_ATTACH_SINGLE
    ));
    driver.find_stream(stream)?;
    // Every stream and the host may always use it, so the range is merely checked.
    driver.with_advice(address, size, |_| ())
}

pub fn cuMemRangeGetAttribute(
    driver: &mut Locked,
    out: Ptr<c_void>,
    out_bytes: usize,
    attribute: CUmem_range_attribute,
    address: CUdeviceptr,
    size: usize,
) -> Result {
    driver.current()?;
    ensure!(size > 0, "the size is zero");
    let common =
        |pages: &mut [PageAdvice]| pages.iter().copied().fold(pages[0], PageAdvice::common);
    let advice = driver.with_advice(address, size, common)?;
    if attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY {
        return write_accessors(out.cast(), out_bytes, advice);
    }
    ensure!(
        out_bytes == 4,
        "this attribute has 4 bytes, not {out_bytes}"
    );
    out.cast().write(match attribute {
        CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY => advice.read_mostly.into(),
        CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION => device_number(advice.preferred),
        CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE => location(advice.preferred).type_ as i32,
        CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID => location(advice.preferred).id,
        CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION => device_number(advice.prefetched_to),
        CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE => {
            location(advice.prefetched_to).type_ as i32
        }
        CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID => location(advice.prefetched_to).id,
        _ => return Err(invalid(format!("{attribute} is no attribute of a range"))),
    })
}

pub fn cuMemRangeGetAttributes(
    driver: &mut Locked,
    outs: Ptr<*mut c_void>,
    out_sizes: Ptr<usize>,
    attributes: Ptr<CUmem_range_attribute>,
    count: usize,
    address: CUdeviceptr,
    size: usize,
) -> Result {
    ensure!(count > 0);
    for index in 0..count {
        let (out, out_bytes) = (outs.at(index).follow()?, out_sizes.at(index).read()?);
        cuMemRangeGetAttribute(
            driver,
            out,
            out_bytes,
            attributes.at(index).read()?,
            address,
            size,
        )?;
    }
    Ok(())
}

fn write_accessors(out: Ptr<CUdevice>, out_bytes: usize, advice: PageAdvice) -> Result {
    ensure!(
        out_bytes > 0 && out_bytes.is_multiple_of(4),
        "{out_bytes} bytes are no list of devices"
    );
    let places = (0..MAX_DEVICES as u8)
        .map(Place::Device)
        .chain([Place::Host]);
    let mut accessors = places.filter(|place| advice.accessed_by & place.bit() != 0);
    (0..out_bytes / 4).try_for_each(|index| out.at(index).write(device_number(accessors.next())))
}

fn device_number(place: Option<Place>) -> CUdevice {
    match place {
        Some(Place::Device(device)) => device.into(),
        Some(Place::Host | Place::HostNode) => CU_DEVICE_CPU,
        None => CU_DEVICE_INVALID,
    }
}

fn location(place: Option<Place>) -> CUmemLocation {
    let (type_, id) = match place {
        Some(Place::HostNode) => (CU_MEM_LOCATION_TYPE_HOST_NUMA, 0),
        Some(_) => return location_of(device_number(place)),
        None => (CU_MEM_LOCATION_TYPE_INVALID, CU_DEVICE_INVALID),
    };
    CUmemLocation { type_, id }
}

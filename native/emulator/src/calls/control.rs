//! How `dev.cuboid.emulator.Emulator` reaches the emulator: as limits that no GPU has, through
//! `cuCtxGetLimit` and `cuCtxSetLimit`. `EmulatorControl.java` has the same numbers, and the tests
//! in `dev.cuboid.tests.emulator` tell each one from the others.

use cuboid_ptx::RaceCheck;

use super::prelude::*;
use crate::state::memory::Kind;
use crate::state::settings::MAX_DEVICES;

const FIRST: CUlimit = 0x4355_0000;

const DEVICES: CUlimit = FIRST;
const MEMORY: CUlimit = FIRST + 1;
const CHECK_PADDING: CUlimit = FIRST + 2;
const CALLS_UNTIL_FAILURE: CUlimit = FIRST + 3;
const FAILURE_CODE: CUlimit = FIRST + 4;
const CALLS: CUlimit = FIRST + 5;
const CONTEXTS: CUlimit = FIRST + 6;
const DEVICE_BYTES: CUlimit = FIRST + 7;
const PINNED_BYTES: CUlimit = FIRST + 8;
const ALLOCATIONS: CUlimit = FIRST + 9;
const ARRAYS: CUlimit = FIRST + 10;
const STREAMS: CUlimit = FIRST + 11;
const EVENTS: CUlimit = FIRST + 12;
const MODULES: CUlimit = FIRST + 13;
const TEXTURES: CUlimit = FIRST + 14;
const GRAPHS: CUlimit = FIRST + 15;
const REGISTRATION_LIMIT: CUlimit = FIRST + 16;
const REFUSED_REGISTRATIONS: CUlimit = FIRST + 17;
const RACES: CUlimit = FIRST + 18;
const CAPABILITY: CUlimit = FIRST + 19;
const POOLS: CUlimit = FIRST + 20;
const LASTING_FAULTS: CUlimit = FIRST + 21;

/// In the order of `Emulator.RaceCheck`.
const RACE_CHECKS: [RaceCheck; 3] = [RaceCheck::Warn, RaceCheck::Fail, RaceCheck::Off];

pub(super) fn is_control(limit: CUlimit) -> bool {
    limit >= FIRST
}

pub(super) fn get(driver: &Locked, control: CUlimit) -> Result<usize> {
    let blocks = |kinds: &'static [Kind]| {
        let live = driver.memory.live();
        live.filter(|block| kinds.contains(&block.kind()))
    };
    Ok(match control {
        CALLS_UNTIL_FAILURE => driver.settings.calls_until_failure,
        CALLS => driver.settings.calls,
        CONTEXTS => driver.contexts.values().flat_map(|it| &it.life).count(),
        DEVICE_BYTES => (0..MAX_DEVICES).map(|it| driver.memory.used(it)).sum(),
        PINNED_BYTES => blocks(&[Kind::Pinned, Kind::Registered])
            .map(|it| it.size())
            .sum(),
        ALLOCATIONS => driver
            .memory
            .live()
            .filter(|it| it.kind().is_device_allocation())
            .count(),
        POOLS => driver
            .pools
            .values()
            .filter(|it| !it.is_default && !it.destroyed)
            .count(),
        ARRAYS => driver.arrays.count(),
        STREAMS => driver.streams.values().filter(|it| !it.built_in).count(),
        EVENTS => driver.events.count(),
        MODULES => driver.modules.count(),
        TEXTURES => driver.textures.count() + driver.surfaces.count(),
        GRAPHS => driver.graphs.count() + driver.executables.count(),
        REFUSED_REGISTRATIONS => driver.settings.refused_registrations,
        _ => return Err(CUDA_ERROR_INVALID_VALUE.into()),
    })
}

pub(super) fn set(driver: &mut Locked, control: CUlimit, value: usize) -> Result {
    let settings = &mut driver.settings;
    match control {
        DEVICES if value <= MAX_DEVICES => settings.devices = value,
        CAPABILITY => {
            settings.model =
                hardware::Model::with_capability(value).ok_or(CUDA_ERROR_INVALID_VALUE)?;
        }
        MEMORY => settings.memory = value,
        RACES if value < RACE_CHECKS.len() => settings.races = RACE_CHECKS[value],
        LASTING_FAULTS => {
            settings.lasting_faults = value != 0;
            if value == 0 {
                driver.lasting_faults = Default::default();
            }
        }
        CHECK_PADDING => settings.check_padding = value != 0,
        REGISTRATION_LIMIT => settings.registration_limit = value,
        CALLS_UNTIL_FAILURE => settings.calls_until_failure = value,
        FAILURE_CODE if value > 0 && error_name(value as CUresult).is_some() => {
            settings.failure_code = value as CUresult;
        }
        _ => return Err(CUDA_ERROR_INVALID_VALUE.into()),
    }
    Ok(())
}

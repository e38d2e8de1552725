//! How `dev.cuboid.emulator.Emulator` reaches the emulator: as limits that no GPU has, through
//! `cuCtxGetLimit` and `cuCtxSetLimit`. `EmulatorControl.java` has the same list.

use super::prelude::*;
use crate::state::memory::Kind;
use crate::state::settings::MAX_DEVICES;

#[derive(Clone, Copy)]
pub(super) enum Control {
    Devices,
    Memory,
    CheckPadding,
    CallsUntilFailure,
    FailureCode,
    Calls,
    Contexts,
    DeviceBytes,
    PinnedBytes,
    Allocations,
    Arrays,
    Streams,
    Events,
    Modules,
    Textures,
    Graphs,
}

use Control::*;

const FIRST_LIMIT: CUlimit = 0x4355_0000;
const ALL: [Control; 16] = [
    Devices,
    Memory,
    CheckPadding,
    CallsUntilFailure,
    FailureCode,
    Calls,
    Contexts,
    DeviceBytes,
    PinnedBytes,
    Allocations,
    Arrays,
    Streams,
    Events,
    Modules,
    Textures,
    Graphs,
];

impl Control {
    pub(super) fn of(limit: CUlimit) -> Option<Self> {
        ALL.get(limit.checked_sub(FIRST_LIMIT)? as usize).copied()
    }

    pub(super) fn get(self, driver: &Locked) -> usize {
        let blocks = |kinds: &'static [Kind]| {
            let live = driver.memory.live();
            live.filter(|block| kinds.contains(&block.kind()))
        };
        match self {
            Devices => driver.settings.devices,
            Memory => driver.settings.memory,
            CheckPadding => driver.settings.check_padding.into(),
            CallsUntilFailure => driver.settings.calls_until_failure,
            FailureCode => driver.settings.failure_code as usize,
            Calls => driver.settings.calls,
            Contexts => driver.contexts.values().flat_map(|it| &it.life).count(),
            DeviceBytes => (0..MAX_DEVICES).map(|it| driver.memory.used(it)).sum(),
            PinnedBytes => blocks(&[Kind::Pinned, Kind::Registered])
                .map(|it| it.size())
                .sum(),
            Allocations => blocks(&[Kind::Device, Kind::Managed]).count(),
            Arrays => driver.arrays.count(),
            Streams => driver.streams.values().filter(|it| !it.built_in).count(),
            Events => driver.events.count(),
            Modules => driver.modules.count(),
            Textures => driver.textures.count() + driver.surfaces.count(),
            Graphs => driver.graphs.count() + driver.executables.count(),
        }
    }

    pub(super) fn set(self, driver: &mut Locked, value: usize) -> Result {
        let settings = &mut driver.settings;
        match self {
            Devices if value <= MAX_DEVICES => settings.devices = value,
            Memory => settings.memory = value,
            CheckPadding => settings.check_padding = value != 0,
            CallsUntilFailure => settings.calls_until_failure = value,
            FailureCode if value > 0 && error_name(value as CUresult).is_some() => {
                settings.failure_code = value as CUresult;
            }
            _ => return Err(CUDA_ERROR_INVALID_VALUE.into()),
        }
        Ok(())
    }
}

//! What a module reports about itself, how files link, and what is refused.

mod support;

use cuboid_ptx::Module;
use support::{HEADER, Rig, kernel};

#[test]
fn a_kernel_reports_its_layout_and_only_the_shared_memory_that_it_reaches() {
    let text = format!(
        "{HEADER} .shared .u32 used[3]; .shared .u32 unused[100];
         .func helper() {{ st.shared.u32 [used], 1; }}
         .entry k(.param .u8 a, .param .align 16 .b8 b[20], .param .u64 .ptr .global .align 256 c)
         .maxntid 16, 8 {{ call helper; }}"
    );
    let module = Module::load(&text).unwrap();
    let kernel = &module.kernels()[0];
    let layout: Vec<_> = kernel
        .parameters
        .iter()
        .map(|it| (it.offset, it.size))
        .collect();
    assert_eq!(layout, [(0, 1), (16, 20), (40, 8)]);
    assert_eq!(
        (
            kernel.parameter_bytes,
            kernel.shared_bytes,
            kernel.max_threads
        ),
        (48, 12, Some(128))
    );
}

#[test]
fn initializers_hold_numbers_and_addresses() {
    let text = format!(
        "{HEADER} .const .f32 a[3] = {{1.5, 0f40000000}};
         .global .u8 b[] = {{-1, 0xFF(generic(a)+4), 0xFF00(generic(a)+4)}};"
    );
    let module = Module::load(&text).unwrap();
    let initial = |index: usize| {
        let mut storage = vec![0; module.variables()[index].size];
        module.initialize(index, &[0x1230, 0], &mut storage);
        storage
    };
    assert_eq!(initial(0), [1.5, 2.0, 0.0].map(f32::to_le_bytes).concat());
    assert_eq!(initial(1), [0xff, 0x34, 0x12]);
}

#[test]
fn files_link_and_keep_their_private_names() {
    let function = |linkage, name, word, value| {
        format!("{linkage} .func {name}() {{ st.global.u32 [buffer+{word}], {value}; }}")
    };
    let first = [function("", "own", 0, 1), function(".weak", "both", 4, 2)].concat();
    let first = kernel(
        &format!(".extern .global .u32 buffer[2]; {first}"),
        "call own; call both;",
    );
    let second = [
        function("", "own", 0, 3),
        function(".visible", "both", 4, 4),
    ]
    .concat();
    let module = Module::load(&format!(
        "{first}\n{HEADER} .visible .global .u32 buffer[2]; {second}"
    ))
    .unwrap();
    assert_eq!(Rig::new(2, 1).launch(&module).unwrap(), [1, 4]);
}

#[test]
fn what_is_not_emulated_is_refused_by_name_and_line() {
    for (body, message) in [
        (
            "wgmma.fence.sync.aligned;",
            "unsupported instruction wgmma.fence.sync.aligned",
        ),
        (
            "add.novel.u32 %r0, %r1, 1;",
            "unsupported instruction add.novel.u32",
        ),
        (
            "call cudaLaunchDevice;",
            "call: the function cudaLaunchDevice is neither defined nor emulated",
        ),
        (
            "add.u32 %r8, %r1, 1;",
            "add.u32: %r8 is not a declared register",
        ),
        ("add.u32 %r0, %r1;", "add.u32: expected 3 operands, found 2"),
        ("bra nowhere;", "bra: there is no label nowhere"),
        (
            ".local .b8 big[600000];",
            "big ends at byte 600000, past the limit of 524288",
        ),
    ] {
        let error = Module::load(&kernel("", body)).unwrap_err();
        assert_eq!(error.to_string(), format!("line 2: {message}"));
    }
}

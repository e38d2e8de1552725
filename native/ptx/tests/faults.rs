//! A wrong kernel ends in a fault that says what happened, and where.

mod support;

use cuboid_ptx::{Fault, FaultKind, Rows};
use support::Rig;

const STORE: &str = "st.global.u32 [%mine], %t;";

#[track_caller]
fn assert_fault(result: Result<Vec<u32>, Box<Fault>>, kind: FaultKind, thread: u32, text: &str) {
    let fault = result.unwrap_err();
    assert_eq!((fault.kind, fault.thread[0]), (kind, thread), "{fault}");
    assert!(fault.to_string().contains(text), "{fault}");
}

#[test]
fn an_overrun_names_the_kernel_thread_line_and_allocation() {
    let result = Rig::new(40, 64).run(".file 1 \"fill.cu\"", &format!(".loc 1 17 3 {STORE}"));
    let text = "kernel test, block (0, 0, 0), thread (40, 0, 0), at fill.cu:17: \
                a 4-byte write at offset 160 of the buffer (160 bytes";
    assert_fault(result, FaultKind::OutOfBounds, 40, text);
}

#[test]
fn code_inlined_from_a_header_is_blamed_on_its_caller() {
    let body = format!(".loc 1 9 1 .loc 2 50 1, function_name f, inlined_at 1 9 1 {STORE}");
    let result = Rig::new(1, 2).run(".file 1 \"user.cu\" .file 2 \"view.cuh\"", &body);
    assert_fault(result, FaultKind::OutOfBounds, 1, "user.cu:9");
}

#[test]
fn null_misaligned_and_freed_accesses_are_told_apart() {
    let mut rig = Rig::new(8, 1);
    assert_fault(
        rig.run("", "ld.u32 %r0, [0];"),
        FaultKind::OutOfBounds,
        0,
        "line 2 of its PTX",
    );
    let vector = "ld.global.v2.u32 {%r0, %r1}, [%data+4];";
    assert_fault(
        rig.run("", vector),
        FaultKind::Misaligned,
        0,
        "8-byte read at offset 4",
    );
    rig.freed = true;
    assert_fault(rig.run("", STORE), FaultKind::Freed, 0, "the buffer");
}

#[test]
fn padding_is_a_fault_unless_the_check_is_off() {
    let mut rig = Rig::new(8, 8);
    rig.rows = Some(Rows {
        pitch: 16,
        width: 12,
    });
    assert_fault(
        rig.run("", STORE),
        FaultKind::Padding,
        3,
        "byte 12 of row 0",
    );
    rig.check_padding = false;
    assert_eq!(rig.run("", STORE).unwrap(), [0, 1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn shared_local_and_parameter_memory_have_bounds() {
    let rig = Rig::new(1, 8);
    for space in ["shared", "local"] {
        let body = format!(
            ".{space} .u32 a[5]; mov.u32 %r0, a; mad.lo.u32 %r0, %t, 4, %r0; st.{space}.u32 [%r0], 1;"
        );
        let text = format!("offset 20 of {space} memory (20 bytes)");
        assert_fault(rig.run("", &body), FaultKind::OutOfBounds, 5, &text);
    }
    let result = rig.run("", "ld.param.u32 %r0, [data+8];");
    assert_fault(result, FaultKind::OutOfBounds, 0, "parameters");
}

#[test]
fn waits_that_cannot_end_are_faults() {
    let rig = Rig::new(1, 64);
    let split = |limit, a, b| {
        rig.run(
            "",
            &format!("setp.lt.u32 %p0, %t, {limit}; @%p0 {a}; @!%p0 {b};"),
        )
    };
    let deadlock = FaultKind::Deadlock;
    assert_fault(
        split(32, "bar.sync 0", "bar.sync 1"),
        deadlock,
        0,
        "1 of its 2 warps",
    );
    assert_fault(
        split(5, "bar.warp.sync -1", "bar.sync 0"),
        deadlock,
        0,
        "lanes 0x0000001f",
    );
    assert_fault(
        rig.run("", "bar.sync 0, 96;"),
        deadlock,
        0,
        "2 of its 3 warps",
    );
}

#[test]
fn bad_control_flow_is_a_fault() {
    let rig = Rig::new(1, 1);
    let endless = rig.run(".func f() { call f; ret; }", "call f;");
    assert_fault(endless, FaultKind::StackOverflow, 0, "1024 calls");
    assert_fault(
        rig.run("", "call %data, ();"),
        FaultKind::InvalidCall,
        0,
        "not a function",
    );
    assert_fault(rig.run("", "trap;"), FaultKind::Trap, 0, "trapped");
}

#[test]
fn an_unbound_texture_is_named() {
    let fetch = "tex.1d.v4.u32.s32 {%r0, %r1, %r2, %r3}, [picture, {%t}];";
    let result = Rig::new(1, 1).run(".global .texref picture;", fetch);
    assert_fault(result, FaultKind::InvalidTexture, 0, "picture is not bound");
}

#[test]
fn an_endless_loop_can_be_cancelled() {
    let mut rig = Rig::new(1, 1);
    rig.patience = 3.into();
    assert_fault(
        rig.run("", "again: bra again;"),
        FaultKind::Cancelled,
        0,
        "cancelled",
    );
}

//! Threads that wait for one another make progress, and diverged ones meet again.

mod support;

use support::{POISON, Rig};

#[test]
fn a_spin_lock_serves_every_thread_of_every_block() {
    let mut rig = Rig::new(2, 96).zeroed();
    rig.blocks = 100;
    let body =
        "spin: atom.global.cas.b32 %r0, [%data], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra spin;
        ld.global.u32 %r1, [%data+4]; add.u32 %r1, %r1, 1; st.global.u32 [%data+4], %r1;
        membar.gl; atom.global.exch.b32 %r0, [%data], 0;";
    assert_eq!(rig.run("", body).unwrap(), [0, 9600]);
}

#[test]
fn a_block_may_wait_for_later_ones() {
    let mut rig = Rig::new(1, 1).zeroed();
    rig.blocks = 20;
    let body = "red.global.add.u32 [%data], 1;
        spin: ld.volatile.global.u32 %r0, [%data]; setp.lt.u32 %p0, %r0, 20; @%p0 bra spin;";
    assert_eq!(rig.run("", body).unwrap(), [20]);
}

#[test]
fn the_blocks_of_a_cooperative_grid_meet_in_its_workspace() {
    let mut rig = Rig::new(1, 1).zeroed();
    rig.blocks = 20;
    rig.cooperative = true;
    let body = "mov.u32 %r1, %envreg1; mov.u32 %r0, %envreg2; mov.b64 %rd0, {%r0, %r1};
        red.add.u32 [%rd0+4], 1;
        spin: ld.volatile.u32 %r2, [%rd0+4]; setp.lt.u32 %p0, %r2, 20; @%p0 bra spin;
        red.global.add.u32 [%data], %r2;";
    assert_eq!(rig.run("", body).unwrap(), [20 * 20]);
}

#[test]
fn lanes_meet_again_after_loops_of_different_lengths() {
    let body =
        "mov.u32 %r0, 0; again: add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, %t; @%p0 bra again;
        activemask.b32 %r1; st.global.u32 [%mine], %r1;";
    assert_eq!(Rig::new(20, 20).run("", body).unwrap(), [0xf_ffff; 20]);
}

#[test]
fn shuffles_in_two_branches_exchange_values() {
    let body = "setp.lt.u32 %p0, %t, 16; add.u32 %r1, %t, 100;
        @%p0 shfl.sync.bfly.b32 %r0, %t, 16, 31, -1; @!%p0 shfl.sync.bfly.b32 %r0, %r1, 16, 31, -1;
        st.global.u32 [%mine], %r0;";
    let expected: Vec<_> = (116..132).chain(0..16).collect();
    assert_eq!(Rig::new(32, 32).run("", body).unwrap(), expected);
}

#[test]
fn a_barrier_does_not_wait_for_threads_that_have_exited() {
    let body = "setp.ge.u32 %p0, %t, 40; @%p0 ret; bar.red.popc.u32 %r0, 0, !%p0; st.global.u32 [%mine], %r0;";
    let words = Rig::new(41, 128).run("", body).unwrap();
    assert_eq!((&words[..40], words[40]), (&[40; 40][..], POISON));
}

#[test]
fn one_member_of_a_warp_is_elected() {
    let body = "setp.eq.u32 %p0, %t, 0; @%p0 ret; elect.sync %r0|%p1, 14;
        selp.u32 %r1, 100, 0, %p1; add.u32 %r0, %r0, %r1; st.global.u32 [%mine], %r0;";
    assert_eq!(Rig::new(4, 4).run("", body).unwrap(), [POISON, 101, 1, 1]);
}

#[test]
fn the_reserved_shared_memory_lies_beside_the_kernels_own() {
    let body = ".shared .u32 own; st.shared.u32 [own], 5; mov.u32 %r0, %reserved_smem_offset_1;
        st.shared.u32 [%r0], 6; st.shared.u32 [%r0+284], 7;
        ld.shared.u32 %r1, [own]; st.global.u32 [%data], %r1;";
    assert_eq!(Rig::new(1, 1).run("", body).unwrap(), [5]);
}

#[test]
fn an_indexed_jump_sends_each_lane_its_own_way() {
    let body = "ways: .branchtargets a, b, c; mov.u32 %r0, 0; brx.idx %t, ways;
        a: add.u32 %r0, %r0, 1; b: add.u32 %r0, %r0, 10; c: st.global.u32 [%mine], %r0;";
    assert_eq!(Rig::new(3, 3).run("", body).unwrap(), [11, 10, 0]);
}

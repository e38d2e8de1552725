//! Instructions that ordinary CUDA C++ seldom leads to, on values worked out from the PTX manual.

mod support;

use support::Rig;

/// Runs each piece of code, which leaves its result in `%r0`.
#[track_caller]
fn check(cases: &[(&str, u32)]) {
    for &(code, expected) in cases {
        let body = format!(".reg .b16 %h<2>; {code}; st.global.b32 [%data], %r0;");
        assert_eq!(Rig::new(1, 1).run("", &body).unwrap(), [expected], "{code}");
    }
}

#[test]
fn bit_fields() {
    check(&[
        ("bfe.s32 %r0, 0x80000000, 28, 8", 0xffff_fff8),
        ("bfe.s32 %r0, -1, 4, 0", 0),
        ("bfind.u32 %r0, 0x500", 10),
        ("bfind.s32 %r0, -9", 3),
        ("bfind.s32 %r0, -1", u32::MAX),
        ("bfind.shiftamt.u32 %r0, 0x500", 21),
        ("bmsk.clamp.b32 %r0, 4, 40", 0xffff_fff0),
        ("bmsk.wrap.b32 %r0, 4, 40", 0xff0),
        ("szext.clamp.s32 %r0, 0x1c, 4", 0xffff_fffc),
        ("szext.wrap.u32 %r0, 0x1c, 36", 0xc),
        ("fns.b32 %r0, 0xaaaaaaaa, 2, 2", 5),
        ("fns.b32 %r0, 0xaaaaaaaa, 2, -1", 1),
        ("cnot.b32 %r0, 0", 1),
        ("prmt.b32.b4e %r0, 0x33221100, 0x77665544, 1", 0x6677_0011),
    ]);
}

#[test]
fn saturating_and_packed_integers() {
    check(&[
        ("add.sat.s32 %r0, 0x7fffffff, 5", 0x7fff_ffff),
        ("sub.sat.s32 %r0, -5, 0x7fffffff", 0x8000_0000),
        ("max.relu.s32 %r0, -3, -4", 0),
        ("mad24.hi.u32 %r0, 0x10000, 0x300, 1", 0x301),
        ("add.u16x2 %r0, 0x0001ffff, 0x00010001", 0x0002_0000),
        ("dp2a.hi.s32.u32 %r0, 0xffff0002, 0x05030000, 10", 11),
        ("vabsdiff2.u32.u32.u32 %r0, 0x10009, 0x50002, 0", 0x4_0007),
        ("vabsdiff4.u32.u32.u32.add %r0, 0x0109, 0x0502, 100", 111),
    ]);
}

#[test]
fn comparisons_that_give_numbers() {
    check(&[
        ("set.lt.u32.s32 %r0, -1, 0", u32::MAX),
        ("set.ltu.f32.f32 %r0, 0f7fffffff, 0.0", 1_f32.to_bits()),
        ("set.gt.u32.f16x2 %r0, 0x3c004000, 0x40003c00", 0xffff),
        (
            "setp.lt.and.s32 %p0|%p1, 2, 1, 1; selp.b32 %r0, 7, 8, %p1",
            7,
        ),
        ("slct.b32.f32 %r0, 7, 8, -0.0", 7),
        ("slct.b32.s32 %r0, 7, 8, -1", 8),
    ]);
}

#[test]
fn bfloat16() {
    check(&[
        // 1.5 * 2 + 1 in the upper half, and 3 * -1 + 0.5 in the lower.
        (
            "fma.rn.bf16x2 %r0, 0x3fc04040, 0x4000bf80, 0x3f803f00",
            0x4080_c020,
        ),
        // Two ties, one of which rounds up.
        ("cvt.rn.bf16x2.f32 %r0, 0f3f808000, 0f3f818000", 0x3f80_3f82),
        (
            "cvt.rz.bf16.f32 %h0, 0f3f81ffff; cvt.f32.bf16 %r0, %h0",
            0x3f81_0000,
        ),
    ]);
}

#[test]
fn an_asynchronous_copy_reaches_shared_memory() {
    let code = ".shared .u32 cell; st.global.u32 [%data], 42;
        cp.async.ca.shared.global [cell], [%data], 4; cp.async.wait_all;
        ld.shared.u32 %r0, [cell]; add.u32 %r0, %r0, 1";
    check(&[(code, 43)]);
}

#[test]
fn a_partial_copy_reads_only_its_bytes_and_fills_up_with_zeros() {
    let copy = |limit: &str| {
        format!(
            ".shared .align 16 .u32 cells[4]; mov.u32 %r1, 3; setp.eq.u32 %p0, 0, 0;
            cp.async.cg.shared.global [cells], [%data], 16, {limit}; cp.async.wait_all;
            ld.shared.v2.u32 {{%r0, %r1}}, [cells]; or.b32 %r0, %r0, %r1"
        )
    };
    check(&[
        (&copy("4"), 0xdead_beef),
        (&copy("%r1"), 0xad_beef),
        (&copy("%p0"), 0),
    ]);
}

#[test]
fn a_memory_barrier_waits_for_its_arrivals_and_its_bytes() {
    let is_over = |steps: &str| {
        format!(
            ".shared .b64 bar; mbarrier.init.shared.b64 [bar], 2; {steps}
            mbarrier.test_wait.parity.shared.b64 %p0, [bar], 0; selp.u32 %r0, 1, 0, %p0"
        )
    };
    let arrive = "mbarrier.arrive.shared.b64 _, [bar];";
    let announce = "mbarrier.arrive.expect_tx.shared.b64 _, [bar], 32;";
    let land = "mbarrier.complete_tx.shared.b64 [bar], 32;";
    let drop = "mbarrier.arrive_drop.shared.b64 _, [bar];";
    check(&[
        (&is_over(arrive), 0),
        (&is_over(&[arrive, arrive].concat()), 1),
        (&is_over("mbarrier.arrive.shared.b64 _, [bar], 2;"), 1),
        (&is_over(&[arrive, announce].concat()), 0),
        (&is_over(&[arrive, announce, land].concat()), 1),
        (&is_over(&[land, arrive, announce].concat()), 1),
        (
            &is_over(&[arrive, "cp.async.mbarrier.arrive.shared.b64 [bar];"].concat()),
            0,
        ),
        (
            &is_over(&[arrive, "cp.async.mbarrier.arrive.noinc.shared.b64 [bar];"].concat()),
            1,
        ),
        // The second phase takes one arrival, and then the parity is even again.
        (&is_over(&[arrive, drop, arrive].concat()), 0),
    ]);
}

#[test]
fn floats_of_eight_bits_round_to_even_and_saturate() {
    let narrow = |format: &str, high: f32, low: f32| {
        let [high, low] = [high, low].map(f32::to_bits);
        format!(
            "cvt.rn.satfinite.{format}.f32 %h0, 0f{high:08x}, 0f{low:08x}; cvt.u32.u16 %r0, %h0"
        )
    };
    check(&[
        (&narrow("e4m3x2", 1.0625, -1.1875), 0x38ba),
        (&narrow("e4m3x2", f32::INFINITY, f32::NAN), 0x7e7f),
        (&narrow("relu.e4m3x2", -1.0, 0.002), 0x0001),
        (&narrow("e5m2x2", -1e9, 1.25), 0xfb3d),
        ("cvt.rn.f16x2.e4m3x2 %r0, 0x7eb8", 0x5f00_bc00),
        (
            "cvt.rn.satfinite.e5m2x2.f16x2 %h0, 0x7c003d01; cvt.u32.u16 %r0, %h0",
            0x7b3d,
        ),
    ]);
}

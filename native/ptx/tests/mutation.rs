//! Damaged PTX is refused, or runs, or faults. It never panics.

mod support;

use cuboid_ptx::Module;
use support::{Random, Rig};

const SEED: &str = include_str!("mutation.ptx");
const EXTREMES: [&str; 10] = [
    "0",
    "-1",
    "64",
    "4294967295",
    "9223372036854775808",
    "1e999",
    "é",
    "\"",
    "/*",
    "",
];
const TYPES: [&str; 10] = [
    "pred", "b8", "s8", "u16", "s64", "b64", "f16", "bf16x2", "f64", "v4.u64",
];

fn mutate(random: &mut Random, original: &[&str]) -> String {
    let mut words: Vec<String> = original.iter().map(|&word| word.into()).collect();
    for _ in 0..=random.below(2) {
        let word = &mut words[random.below(original.len())];
        *word = match (random.below(4), word.split_once('.'), word.rsplit_once('.')) {
            (0, _, Some((head, _))) => format!("{head}.{}", random.pick(&TYPES)),
            (1, Some((_, tail)), _) => {
                let donor = random.pick(original);
                format!("{}.{tail}", donor.split('.').next().unwrap())
            }
            (0 | 2, ..) => random.pick(&EXTREMES).into(),
            _ => random.pick(original).into(),
        };
    }
    words.join(" ")
}

#[test]
fn the_seed_itself_runs() {
    let rig = Rig::new(40, 40);
    let doubled: Vec<_> = (0..40).map(|thread| 2 * thread).collect();
    assert_eq!(rig.launch(&Module::load(SEED).unwrap()).unwrap(), doubled);
    assert_eq!(*rig.printed.lock().unwrap(), b"25637".repeat(40));
}

#[test]
fn mutants_never_panic() {
    let code = SEED.split_once('\n').unwrap().1;
    let words: Vec<_> = code.split_whitespace().collect();
    let mut random = Random(7);
    let mut outcomes = [0; 3];
    for _ in 0..5_000 {
        let mut rig = Rig::new(40, 40);
        rig.patience = 1.into();
        let result = Module::load(&mutate(&mut random, &words)).map(|module| rig.launch(&module));
        outcomes[result.map_or(0, |launched| 1 + usize::from(launched.is_ok()))] += 1;
    }
    assert!(
        outcomes.iter().all(|&count| count > 20),
        "refused, faulted, ran: {outcomes:?}"
    );
}

#[test]
fn a_module_that_is_cut_short_never_keeps_a_broken_kernel() {
    let kernel = SEED.find(".visible .entry").unwrap() + 1..SEED.find("}\n.section").unwrap();
    for length in 0..SEED.len() {
        let result = Module::load(&SEED[..length]);
        assert!(result.is_err() || !kernel.contains(&length), "{length}");
    }
}

#[test]
fn deep_nesting_and_huge_counts_cost_nothing() {
    for body in [
        "{".repeat(100_000),
        format!("mov.b32 {}", "[".repeat(100_000)),
    ] {
        assert!(Module::load(&support::kernel("", &body)).is_err());
    }
    let many =
        ".reg .b32 %x<4000000000>; mov.b32 %x3999999999, 7; st.global.b32 [%data], %x3999999999;";
    assert_eq!(Rig::new(1, 1).run("", many).unwrap(), [7]);
}

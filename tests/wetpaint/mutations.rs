//! Damaged shaders and settings give diagnostics, and never bring the compiler down.

use fastrand::Rng;
use rayon::prelude::*;

use crate::support::*;

/// One run of the binary checks this many sketches.
const BATCH: usize = 250;

/// Each of these nests deeply when it is repeated.
const OPENERS: [&str; 7] = ["(", "{", "[", "-", "if (true) ", "a ? b : ", "\n#if 1\n"];
const ODDITIES: [&str; 7] = ["99999999", "[2000000000]", "1e999", "0/0", "##", "\"", "\0"];

fn mutate(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut tokens: Vec<String> = text.split_inclusive(|c: char| !c.is_alphanumeric()).map(String::from).collect();
    tokens.push(String::new());
    let at = rng.usize(..tokens.len());
    let other = rng.usize(..tokens.len());
    match rng.u8(..32) {
        0..4 => return text.as_bytes()[..rng.usize(..=text.len())].to_vec(),
        4..14 => tokens[at].clear(),
        14..22 => tokens.swap(at, other),
        22..27 => tokens[at] = tokens[other].clone(),
        27..29 => tokens[at].insert_str(0, &OPENERS[other % OPENERS.len()].repeat(1 << rng.u32(..15))),
        29..31 => tokens[at].insert_str(0, ODDITIES[other % ODDITIES.len()]),
        _ => tokens[at] = doubling_macros(rng),
    }
    tokens.concat().into_bytes()
}

/// Returns a call to a macro that doubles at each of its levels.
fn doubling_macros(rng: &mut Rng) -> String {
    let depth = if rng.u8(..16) == 0 { 40 } else { rng.u8(1..12) };
    let macros: String = (1..=depth).map(|level| format!("#define M{level} M{0}+M{0}\n", level - 1)).collect();
    format!("\n#define M0 1.\n{macros} M{depth} ")
}

/// Checks `count` mutations of `seeds`, which are file names and texts, through the binary.
pub fn check_mutations(seeds: &[(String, String)], count: usize) {
    (0..count / BATCH).into_par_iter().for_each(|batch| check_batch(seeds, batch));
}

fn check_batch(seeds: &[(String, String)], batch: usize) {
    let mut rng = Rng::with_seed(batch as u64);
    let folder = Folder::new(&[]);
    let sketches: Vec<String> = (0..BATCH).map(|number| number.to_string()).collect();
    for sketch in &sketches {
        let (name, text) = &seeds[rng.usize(..seeds.len())];
        folder.write(&format!("{sketch}/image.glsl"), glsl("1"));
        folder.write(&format!("{sketch}/{name}"), mutate(text, &mut rng));
    }
    let ran = folder.run(&format!("check {}", sketches.join(" ")));
    // naga may panic, and that becomes a diagnostic. wetpaint's own code may not.
    assert_eq!(ran.err.lines().find(|line| line.contains("panicked at src")), None, "batch {batch}");
    assert_eq!(ran.code, 1, "batch {batch}");
    assert!(ran.out.contains(": ok"), "batch {batch}");
}

#[test]
fn damaged_presets_never_crash_the_compiler() {
    let mut seeds = Vec::new();
    for preset in std::fs::read_dir("presets").unwrap() {
        for file in preset.unwrap().path().read_dir().unwrap() {
            let file = file.unwrap();
            if let Ok(text) = std::fs::read_to_string(file.path()) {
                seeds.push((file.file_name().into_string().unwrap(), text));
            }
        }
    }
    seeds.sort();
    check_mutations(&seeds, 750);
}

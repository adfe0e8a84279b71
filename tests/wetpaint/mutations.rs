//! Damaged shaders and settings give diagnostics, and never bring the compiler down.

use std::path::PathBuf;

use fastrand::Rng;
use rayon::prelude::*;

use crate::support::*;

fn mutate(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut tokens: Vec<String> = text.split_inclusive(|c: char| !c.is_alphanumeric()).map(String::from).collect();
    tokens.push(String::new());
    let [at, other] = [(); 2].map(|()| rng.usize(..tokens.len()));
    match rng.u8(..32) {
        0..4 => return text.as_bytes()[..rng.usize(..=text.len())].to_vec(),
        4..14 => drop(tokens.remove(at)),
        14..22 => tokens.swap(at, other),
        22..27 => tokens[at] = tokens[other].clone(),
        27..29 => tokens[at].insert_str(
            0,
            &["(", "{", "[", "-", "if (true) ", "a ? b : ", "\n#if 1\n"][other % 7].repeat(1 << rng.u32(..15)),
        ),
        29..31 => tokens[at].insert_str(0, ["99999999", "[2000000000]", "1e999", "0/0", "##", "\"", "\0"][other % 7]),
        _ => {
            let depth = if rng.u8(..16) == 0 { 40 } else { rng.u8(1..12) };
            let macros: String = (1..=depth).map(|n| format!("#define M{n} M{0}+M{0}\n", n - 1)).collect();
            tokens[at] = format!("\n#define M0 1.\n{macros} M{depth} ");
        }
    }
    tokens.concat().into_bytes()
}

/// Checks `count` mutations of `seeds`, which are file names and texts, through the binary.
pub fn check_mutations(seeds: &[(String, String)], count: usize) {
    const BATCH: usize = 250;
    (0..count / BATCH).into_par_iter().for_each(|batch| {
        let rng = &mut Rng::with_seed(batch as u64);
        let (folder, names): (_, Vec<String>) = (Folder::new(&[]), (0..BATCH).map(|n| n.to_string()).collect());
        for sketch in &names {
            let (name, text) = &seeds[rng.usize(..seeds.len())];
            folder.write(&format!("{sketch}/image.glsl"), glsl("1"));
            folder.write(&format!("{sketch}/{name}"), mutate(text, rng));
        }
        let ran = folder.run(&format!("check {}", names.join(" ")));
        let panic = ran.err.lines().find(|line| line.contains("panicked at src"));
        assert!(
            ran.code == 1 && panic.is_none() && ran.out.contains(": ok"),
            "batch {batch}: exit {}: {panic:?}",
            ran.code
        );
    });
}

#[test]
fn damaged_presets_never_crash_the_compiler() {
    let paths = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut seeds: Vec<(String, String)> = paths("presets".into())
        .flat_map(paths)
        .filter_map(|path| Some((path.file_name()?.to_str()?.to_owned(), std::fs::read_to_string(&path).ok()?)))
        .collect();
    seeds.sort();
    check_mutations(&seeds, 750);
}

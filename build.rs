fn main() {
    // `include_dir!` cannot tell cargo that a new or deleted file needs a rebuild.
    println!("cargo::rerun-if-changed=presets");
    println!("cargo::rerun-if-changed=docs/presets");
}

fn main() {
    // The postures and gestures are built in, and Cargo does not see the files that a macro reads.
    println!("cargo::rerun-if-changed=library");
}

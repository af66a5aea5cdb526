fn main() {
    // The examples are built in, and Cargo does not see the files that a macro reads.
    println!("cargo::rerun-if-changed=../projects");
}

use std::fs;
use std::path::Path;

use crate::csharp;

fn bindings() -> cbindgen::Bindings {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).expect("the settings");
    cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().expect("the sources")
}

#[track_caller]
fn assert_current(file: &str, made: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("MIEN_BLESS").is_some() {
        fs::write(&path, made).expect("a writable file");
    }
    let kept = fs::read_to_string(path).expect("the file");
    assert!(kept.lines().eq(made.lines()), "{file} is stale. Run this test again with MIEN_BLESS=1.");
}

#[test]
fn the_header_is_what_cbindgen_makes_of_the_sources() {
    let mut made = Vec::new();
    bindings().write(&mut made);
    assert_current("include/mien.h", &String::from_utf8(made).unwrap());
}

#[test]
fn the_c_sharp_declarations_are_made_of_the_same_sources() {
    assert_current("../../engines/dotnet/Mien/Interop/Native.g.cs", &csharp::declarations(&bindings()));
}

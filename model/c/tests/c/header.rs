use std::fs;
use std::path::Path;

#[test]
fn the_header_is_what_cbindgen_makes_of_the_sources() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (config, mut made) = (cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap(), Vec::new());
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut made);
    let path = folder.join("include/mien.h");
    if std::env::var_os("MIEN_BLESS").is_some() {
        fs::write(&path, &made).unwrap();
    }
    let (kept, made) = (fs::read_to_string(path).unwrap(), String::from_utf8(made).unwrap());
    assert!(kept.lines().eq(made.lines()), "mien.h is stale. Run this test again with MIEN_BLESS=1.");
}

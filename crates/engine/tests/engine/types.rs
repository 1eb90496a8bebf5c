use std::{env, fs, path::Path};

/// `npm run types` runs this with WHYSO_WRITE_TYPES set, to write the file afresh.
#[test]
fn the_window_has_the_api_s_present_types() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ui/src/api/types.ts");
    let types = whyso_engine::typescript();
    if env::var_os("WHYSO_WRITE_TYPES").is_some() {
        fs::write(&path, &types).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == types, "ui/src/api/types.ts is stale: run `npm run types`");
}

//! The rules of ARCHITECTURE.md, held against the source.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use regex::Regex;
use whyso_engine::CHECKS;

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Each crate's folder below `crates`, with its source by path below `src`.
fn crates() -> BTreeMap<String, BTreeMap<String, String>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut crates: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for path in files(root).iter().filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        if let Some((folder, file)) = name.split_once("/src/") {
            crates.entry(folder.into()).or_default().insert(file.into(), fs::read_to_string(path).unwrap());
        }
    }
    assert!(crates.len() > 20);
    crates
}

#[test]
fn no_crate_outgrows_its_size() {
    for (name, source) in crates() {
        let lines: usize = source.values().map(|text| text.lines().count()).sum();
        assert!(lines < if name == "engine" { 2_000 } else { 7_000 }, "{name} has {lines} lines");
    }
}

/// A check's name may be a plain word, as in "dialogues", so this looks for it as code and plans spell it.
#[test]
fn no_shared_crate_names_a_check_and_no_check_another() {
    let mut named = Vec::new();
    for (folder, source) in crates().iter().filter(|(folder, _)| !["engine", "cli"].contains(&folder.as_str())) {
        for name in
            CHECKS.iter().map(|check| check.kind().name).filter(|name| !folder.starts_with(&format!("checks/{name}")))
        {
            let naming = Regex::new(&format!(r#"whyso_(check_)?{name}\b|[^\w.]\[{name}[\].]|\b{name} check\b|(plan\.|checks::){name}\b|check\W{{1,6}}"{name}""#)).unwrap();
            named.extend(
                source
                    .iter()
                    .filter_map(|(file, text)| Some(format!("{folder}: {file}: {}", naming.find(text)?.as_str()))),
            );
        }
    }
    assert_eq!(named, [""; 0]);
}

/// The first name of each path in `crate::…`.
fn imports(text: &str) -> BTreeSet<&str> {
    let (token, mut names) = (Regex::new(r"\w+|::|\S").unwrap(), BTreeSet::new());
    for (at, _) in text.match_indices("crate::") {
        let (mut depth, mut is_first) = (0, true);
        for token in token.find_iter(&text[at + 7..]).map(|found| found.as_str()) {
            depth += i32::from(token == "{") - i32::from(token == "}");
            names.extend((is_first && token != "{").then_some(token));
            is_first = depth == 1 && ["{", ","].contains(&token);
            if depth == 0 {
                break;
            }
        }
    }
    names
}

/// A name that is taken from the crate's root counts as one from the module that it is re-exported from.
#[test]
fn no_circle_of_imports_crosses_folders() {
    let (mut circles, definition) = (Vec::new(), Regex::new(r"(?m)^pub\S* (?:const )?\w+ (\w+)").unwrap());
    for (name, source) in crates() {
        let module = |file: &str| file.split(['/', '.']).next().unwrap().to_owned();
        let mut homes = BTreeMap::new();
        for (file, text) in &source {
            for found in definition.captures_iter(text) {
                homes.entry(found[1].to_owned()).or_insert_with(Vec::new).push(module(file));
            }
        }
        homes.extend(source.keys().map(|file| (module(file), vec![module(file)])));
        let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (file, text) in &source {
            let used =
                imports(text).into_iter().filter_map(|name| homes.get(name).filter(|homes| homes.len() == 1)).flatten();
            uses.entry(module(file)).or_default().extend(used.filter(|used| **used != module(file)).cloned());
        }
        for folder in source.keys().filter(|file| file.ends_with("/mod.rs")).map(|file| module(file)) {
            let (mut reached, mut next) = (BTreeSet::new(), Vec::from_iter(&uses[&folder]));
            while let Some(module) = next.pop() {
                next.extend(uses[module].iter().filter(|_| !reached.contains(module)));
                reached.insert(module);
            }
            if reached.contains(&folder) {
                circles.push(format!(
                    "{name}: {folder}, with {:?}",
                    Vec::from_iter(reached.iter().filter(|module| uses[**module].contains(&folder)))
                ));
            }
        }
    }
    assert_eq!(circles, [""; 0]);
}

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
    sync::atomic::{AtomicU64, Ordering::SeqCst},
};

use whyso_core::{ErrorCode, Progress, Silent};
use whyso_http::{DATA_SETS, Source, fetch};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::mock::{Mock, Response, Seen, reply};

const SMALL: &Source = &DATA_SETS[2];

fn ratings(version: &str) -> String {
    format!("1,2,4.0,{version}\n").repeat(2000)
}

fn zip_of(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(*name, SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored)).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn archive(version: &str) -> Vec<u8> {
    zip_of(&[
        ("ml-latest-small/ratings.csv", &ratings(version)),
        ("ml-latest-small/movies.csv", "2,Heat"),
        ("ml-latest-small/tags.csv", "unwanted"),
        ("../outside.txt", "unwanted"),
    ])
}

/// A well-behaved file server.
fn publish(seen: &Seen, version: &str) -> Response {
    let (zip, tag) = (archive(version), format!("\"{version}\""));
    if seen.path.ends_with(".md5") {
        return reply(200, format!("MD5 (ml-latest-small.zip) = {:x}\n", md5::compute(&zip)));
    }
    let response = match seen.headers.get("range").filter(|_| seen.headers.get("if-range") == Some(&tag)) {
        Some(range) => {
            let from: usize = range.trim_start_matches("bytes=").trim_end_matches('-').parse().unwrap();
            reply(206, &zip[from..]).header("content-range", format!("bytes {from}-{}/{}", zip.len() - 1, zip.len()))
        }
        None => reply(200, zip),
    };
    response.header("etag", tag)
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn fetched_ratings(mock: &Mock, folder: &Path) -> String {
    fs::read_to_string(fetch(SMALL, Some(&mock.url), folder, &Silent).unwrap().interactions).unwrap()
}

#[test]
fn only_the_wanted_members_are_unpacked_and_only_once() {
    let (mock, root) = (Mock::new(|seen| publish(seen, "a")), tempfile::tempdir().unwrap());
    let (mirror, folder) = (format!("{}/sets/", mock.url), root.path().join("data"));
    let files = fetch(SMALL, Some(&mirror), &folder, &Silent).unwrap();
    assert_eq!(fs::read_to_string(&files.items).unwrap(), "2,Heat");
    assert_eq!([names(root.path()), names(&folder)], [["data"], ["ml-latest-small"]]);
    assert_eq!(names(&folder.join(SMALL.name)), ["movies.csv", "ratings.csv"]);
    assert_eq!(fetch(SMALL, Some(&mirror), &folder, &Silent).unwrap(), files);
    let paths: Vec<_> = mock.seen().into_iter().map(|seen| seen.path).collect();
    assert_eq!(paths, ["/sets/ml-latest-small.zip", "/sets/ml-latest-small.zip.md5"]);
}

#[test]
fn a_file_of_the_users_own_is_not_replaced() {
    let (mock, root) = (Mock::new(|seen| publish(seen, "a")), tempfile::tempdir().unwrap());
    let files = fetch(SMALL, Some(&mock.url), root.path(), &Silent).unwrap();
    fs::remove_file(&files.items).unwrap();
    assert_eq!(fetched_ratings(&mock, root.path()), ratings("a"));
    fs::remove_file(&files.items).unwrap();
    fs::write(&files.interactions, "edited").unwrap();
    assert!(fetch(SMALL, Some(&mock.url), root.path(), &Silent).unwrap_err().message.contains("would be lost"));
    assert_eq!(fs::read_to_string(&files.interactions).unwrap(), "edited");
}

struct CancelOnceBegun(AtomicU64);

impl Progress for CancelOnceBegun {
    fn report(&self, _: &str, done: u64, total: u64) {
        assert_eq!(total, archive("a").len() as u64);
        self.0.store(done, SeqCst);
    }

    fn note(&self, _: &str) {}

    fn is_cancelled(&self) -> bool {
        self.0.load(SeqCst) > 0
    }
}

#[test]
fn a_cancelled_download_goes_on_from_where_it_stopped() {
    let mock = Mock::new(|seen| if seen.number == 0 { publish(seen, "a").cut(5000) } else { publish(seen, "a") });
    let (folder, progress) = (tempfile::tempdir().unwrap(), CancelOnceBegun(AtomicU64::new(0)));
    assert_eq!(fetch(SMALL, Some(&mock.url), folder.path(), &progress).unwrap_err().code, ErrorCode::Cancelled);
    assert_eq!(SMALL.found_in(folder.path()), None);
    assert_eq!(fetched_ratings(&mock, folder.path()), ratings("a"));
    assert_eq!(mock.seen()[1].headers["range"], format!("bytes={}-", progress.0.load(SeqCst)));
}

#[test]
fn a_broken_download_ends_right_whatever_the_server_makes_of_ranges() {
    let changed: fn(&Seen) -> Response = |seen| publish(seen, "b");
    let ignores_range = |seen: &Seen| publish(&Seen { headers: Default::default(), ..seen.clone() }, "b");
    let ignores_if_range = |seen: &Seen| {
        let mut seen = seen.clone();
        seen.headers.insert("if-range".into(), "\"b\"".into());
        publish(&seen, "b")
    };
    let refuses = |seen: &Seen| if seen.headers.contains_key("range") { reply(416, "") } else { publish(seen, "b") };
    for then in [changed, ignores_range, ignores_if_range, refuses] {
        let mock = Mock::new(move |seen| if seen.number == 0 { publish(seen, "a").cut(5000) } else { then(seen) });
        assert_eq!(fetched_ratings(&mock, tempfile::tempdir().unwrap().path()), ratings("b"));
    }
}

#[test]
fn what_is_not_the_data_set_is_refused_and_deleted() {
    let mut flipped = archive("a");
    flipped[500] ^= 1;
    for (source, zip, sum, words) in [
        (SMALL, archive("a"), Some("0123456789abcdef0123456789abcdef  ml-latest-small.zip"), "its checksum is"),
        (&DATA_SETS[0], archive("a"), None, "not c4d9eecfca2ab87c1945afe126590906"),
        (SMALL, flipped, None, "ratings.csv is damaged"),
        (SMALL, b"<html>Sign in</html>".to_vec(), None, "not a zip file"),
        (SMALL, zip_of(&[("ml-latest-small/movies.csv", "")]), None, "no readable ml-latest-small/ratings.csv"),
        (&Source { megabytes: 0.0001, ..*SMALL }, archive("a"), None, "far more"),
    ] {
        let mock = Mock::new(move |seen| match (seen.path.ends_with(".md5"), sum) {
            (true, Some(sum)) => reply(200, sum),
            (true, None) => reply(404, ""),
            (false, _) => reply(200, zip.clone()),
        });
        let folder = tempfile::tempdir().unwrap();
        let error = fetch(source, Some(&mock.url), folder.path(), &Silent).unwrap_err();
        assert!(error.message.contains(words), "{error}");
        assert!(names(folder.path()).is_empty());
    }
}

#[test]
fn a_corpus_of_plain_files_is_kept_only_with_its_checksum() {
    let Some(published) = whyso_testing::shared("data/iard/umap2020_IARD_Cai.json") else { return };
    let (iard, folder, bytes) = (&whyso_http::CORPORA[0], tempfile::tempdir().unwrap(), fs::read(published).unwrap());
    let fetch = |mock: Mock| whyso_http::fetch_corpus(iard, Some(&mock.url), folder.path(), &Silent);
    assert!(fetch(Mock::new(|_| reply(200, "{}"))).unwrap_err().message.contains("its checksum is"));
    assert!(names(folder.path()).is_empty());

    let served = bytes.clone();
    let files = fetch(Mock::new(
        move |seen| if seen.path.ends_with(".json") { reply(200, &served[..]) } else { reply(404, "") },
    ));
    assert!(fs::read(files.unwrap().interactions).unwrap() == bytes);
}

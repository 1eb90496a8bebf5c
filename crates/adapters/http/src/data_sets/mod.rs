//! Fetching a public data set: download, check, unpack.

mod corpora;
mod sources;

use std::{
    fs::{self, File},
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
    time::Duration,
};

pub use corpora::{CORPORA, fetch_corpus};
pub use sources::{DATA_SETS, Source, TABLES};
use whyso_core::{Error, Progress, Result};
use zip::ZipArchive;

use crate::{
    download::{Download, Partial},
    endpoint::{Address, Endpoint},
    exchange::Limits,
    runtime::wait_unless,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fetched {
    pub interactions: PathBuf,
    pub items: PathBuf,
}

impl Source {
    /// The data set's files, if they have been fetched into `folder`.
    pub fn found_in(&self, folder: &Path) -> Option<Fetched> {
        Some(self.files_in(folder)).filter(|files| files.interactions.is_file() && files.items.is_file())
    }

    fn files_in(&self, folder: &Path) -> Fetched {
        let home = folder.join(self.name);
        Fetched { interactions: home.join(self.interactions), items: home.join(self.items) }
    }

    fn download<'a>(&self, from: &'a Endpoint, progress: &'a dyn Progress) -> Download<'a> {
        Download { from, most: self.most_bytes(), stage: format!("Downloading {}", self.title), progress }
    }

    /// No honest archive, or member of one, comes near this size.
    fn most_bytes(&self) -> u64 {
        (self.megabytes * 20e6) as u64
    }
}

/// Puts the data set's files in `folder`/`source.name`, unless they are there already.
/// `mirror` is the URL of a folder that holds the zip file, to be asked in place of the publisher.
pub fn fetch(source: &Source, mirror: Option<&str>, folder: &Path, progress: &dyn Progress) -> Result<Fetched> {
    if let Some(files) = source.found_in(folder) {
        return Ok(files);
    }
    let name = source.url.rsplit('/').next().unwrap_or(source.name);
    let from = endpoint_of(source.url, mirror)?;
    source.download(&from, progress).run(folder, name, |archive| {
        let published = wait_unless(|| progress.is_cancelled(), async { Ok(published_md5(&from).await) })?;
        progress.report(&format!("Checking {}", source.title), 0, 0);
        match published.as_deref().or(source.md5) {
            Some(expected) => check(archive, expected, &from)?,
            None => progress.note("No checksum is published for this file, so only the archive's own were checked."),
        }
        unpack(&archive.file, source, &folder.join(source.name), &from)
    })?;
    Ok(source.files_in(folder))
}

/// A mirror holds each file under the name that its publisher gives it.
fn endpoint_of(url: &str, mirror: Option<&str>) -> Result<Endpoint> {
    let (name, base) = (url.rsplit('/').next().unwrap_or(url), Address::parse(mirror.unwrap_or(url))?);
    Endpoint::for_download(if mirror.is_some() { base.at(&format!("{}/{name}", base.path())) } else { base })
}

/// Both "MD5 (name) = sum" and "sum  name" are in use.
async fn published_md5(archive: &Endpoint) -> Option<String> {
    let beside = archive.at(&format!("{}.md5", archive.address.path()));
    let answer = beside.get(Limits { time: Duration::from_secs(30), bytes: 1000 }).await.ok()?;
    let is_sum = |word: &&str| word.len() == 32 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    answer.body.split_whitespace().find(is_sum).filter(|_| answer.status.is_success()).map(str::to_ascii_lowercase)
}

fn check(archive: &mut Partial, expected: &str, from: &Endpoint) -> Result<()> {
    let mut sum = md5::Context::new();
    let read = archive.file.rewind().and_then(|()| io::copy(&mut archive.file, &mut sum));
    read.map_err(|cause| Error::reading(&archive.path, &cause))?;
    let found = format!("{:x}", sum.finalize());
    if found == expected { Ok(()) } else { Err(damaged(from, &format!("its checksum is {found}, not {expected}"))) }
}

/// Members are asked for by name and written under names of ours, so the archive chooses no path.
/// All are read, and their CRCs thereby checked, before any is written.
fn unpack(archive: &File, source: &Source, home: &Path, from: &Endpoint) -> Result<()> {
    let mut zip = ZipArchive::new(archive).map_err(|_| damaged(from, "it is not a zip file"))?;
    let mut members = Vec::new();
    for name in [source.readme, source.items, source.interactions] {
        let inside = format!("{}/{name}", source.name);
        let inside = if zip.index_for_name(&inside).is_none() && zip.index_for_name(name).is_some() {
            name.into()
        } else {
            inside
        };
        let member = match zip.by_name(&inside) {
            Ok(member) => member,
            Err(_) if name == source.readme => continue,
            Err(_) => return Err(damaged(from, &format!("it holds no readable {inside}"))),
        };
        let mut bytes = Vec::new();
        let read = member.take(source.most_bytes()).read_to_end(&mut bytes);
        read.map_err(|cause| damaged(from, &format!("{inside} is damaged ({cause})")))?;
        if bytes.len() as u64 == source.most_bytes() {
            return Err(damaged(from, &format!("{inside} is far too large")));
        }
        members.push((name, bytes));
    }
    // What is left of an earlier download may have been edited, or be an input of the user's own.
    if let Some((name, _)) =
        members.iter().find(|(name, bytes)| fs::read(home.join(name)).is_ok_and(|held| held != *bytes))
    {
        let message = format!("{} is not as published, and would be lost.", home.join(name).display());
        return Err(Error::usage(message, "Move it, or fetch the data set into another folder."));
    }
    members.iter().try_for_each(|(name, bytes)| write_whole(home, name, bytes))
}

fn write_whole(home: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(home).map_err(|cause| Error::writing(home, &cause))?;
    let (draft, path) = (home.join(format!("{name}.part")), home.join(name));
    let written = File::create(&draft).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&draft, &path)).map_err(|cause| {
        let _ = fs::remove_file(&draft);
        Error::writing(&path, &cause)
    })
}

fn damaged(from: &Endpoint, why: &str) -> Error {
    let hint = "It has been deleted. Try again, and if that fails too, try another network or mirror.";
    Error::network(format!("What came from {} is not the data set: {why}.", from.shown()), hint)
}

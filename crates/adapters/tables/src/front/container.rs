//! Finds the table inside a file or a folder. Formats are known by their first bytes, not by name.

use std::{
    fs::{self, File},
    io::{self, Cursor, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use flate2::{
    CrcReader,
    read::{DeflateDecoder, MultiGzDecoder},
};
use whyso_core::{
    Error, Result,
    limits::{self, Limit},
};
use zip::{CompressionMethod, ZipArchive};

use super::{guard::Bounded, parquet::Part};
use crate::{
    Kind, ReadOptions, Report,
    report::{Origin, listed, quoted},
};

pub(super) enum Content {
    Text(Source),
    Workbook(Vec<u8>),
    Parquet(Vec<Part>),
}

/// Bytes that can be read from the start as often as needed.
pub(super) struct Source {
    path: PathBuf,
    member: Option<Member>,
    gzip: bool,
}

#[derive(Clone, Copy)]
struct Member {
    start: u64,
    length: u64,
    /// By the archive's own account.
    unpacked: u64,
    deflated: bool,
    checksum: u32,
}

impl Source {
    pub fn open(&self, origin: &Origin) -> Result<Box<dyn Read>> {
        self.within(limits::TABLE, origin)
    }

    fn within(&self, limit: Limit, origin: &Origin) -> Result<Box<dyn Read>> {
        let unreadable = |cause| Error::reading(&self.path, &cause);
        let mut file = File::open(&self.path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        limit.check(self.member.map_or(size, |member| member.unpacked), format_args!("{} holds", origin.name))?;
        let mut bytes: Box<dyn Read> = match self.member {
            None => Box::new(file),
            Some(member) => {
                file.seek(SeekFrom::Start(member.start)).map_err(|cause| origin.unreadable(&cause))?;
                let raw = file.take(member.length);
                let plain: Box<dyn Read> =
                    if member.deflated { Box::new(DeflateDecoder::new(raw)) } else { Box::new(raw) };
                Box::new(Checked(CrcReader::new(plain), member.checksum))
            }
        };
        if self.gzip {
            bytes = Box::new(MultiGzDecoder::new(bytes));
        }
        Ok(Box::new(Bounded::new(bytes, size, limit, origin)))
    }

    fn first(&self, count: u64, origin: &Origin) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(origin)?.take(count).read_to_end(&mut bytes).map_err(|cause| origin.unreadable(&cause))?;
        Ok(bytes)
    }

    fn whole(&self, origin: &Origin) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.within(limits::WHOLE, origin)?.read_to_end(&mut bytes).map_err(|cause| origin.unreadable(&cause))?;
        Ok(bytes)
    }
}

/// Fails at the end if the bytes do not have the checksum.
struct Checked(CrcReader<Box<dyn Read>>, u32);

impl Read for Checked {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        match self.0.read(into)? {
            0 if !into.is_empty() && self.0.crc().sum() != self.1 => {
                Err(io::Error::new(io::ErrorKind::InvalidData, "its checksum is wrong"))
            }
            count => Ok(count),
        }
    }
}

pub(super) fn open(path: &Path, options: &ReadOptions, origin: &mut Origin, report: &mut Report) -> Result<Content> {
    let mut source = Source { path: path.into(), member: None, gzip: false };
    let about = fs::metadata(path).map_err(|cause| Error::reading(path, &cause))?;
    if about.is_dir() {
        let mut files = Vec::new();
        list(path, "", &mut files, origin).map_err(|cause| origin.unreadable(&cause))?;
        files.sort();
        let is_parquet = |name: &&String| matches!(extension(name).as_str(), "parquet" | "parq" | "pq");
        let parts: Vec<&String> = files.iter().filter(is_parquet).collect();
        if options.member.is_none() && !parts.is_empty() && !files.iter().any(|name| is_usual(name, origin.kind)) {
            return Ok(Content::Parquet(parts.into_iter().map(|name| Part::in_folder(path, name)).collect()));
        }
        source.path = path.join(choose(&files, options, origin, report)?);
    } else if !about.is_file() {
        return Err(origin.fault("is a pipe or a device, not a file", "Save the table to a file, and name that."));
    }
    let mut start = source.first(8, origin)?;
    if start.starts_with(b"PK\x03\x04") {
        source.member = member(&source.path, options, origin, report)?;
        start = source.first(8, origin)?;
    }
    if start.starts_with(b"\x1f\x8b") {
        source.gzip = true;
        report.notes.push("The file was unpacked with gzip.".into());
        start = source.first(8, origin)?;
    }
    let packed_otherwise = [&b"\x28\xb5\x2f\xfd"[..], b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"BZh91AY"];
    Ok(match start.as_slice() {
        [b'P', b'A', b'R', b'1', ..] if source.member.is_none() && !source.gzip => {
            Content::Parquet(vec![Part::File(source.path, Vec::new())])
        }
        [b'P', b'A', b'R', b'1', ..] => Content::Parquet(vec![Part::Unpacked(Cursor::new(source.whole(origin)?))]),
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Content::Workbook(source.whole(origin)?),
        _ if packed_otherwise.iter().any(|mark| start.starts_with(mark)) => {
            return Err(
                origin.fault("is packed in a way that Whyso cannot open", "Unpack it, or pack it as .gz or .zip.")
            );
        }
        _ => Content::Text(source),
    })
}

/// The table inside a zip archive, or `None` if the archive is a workbook.
fn member(path: &Path, options: &ReadOptions, origin: &mut Origin, report: &mut Report) -> Result<Option<Member>> {
    let file = File::open(path).map_err(|cause| Error::reading(path, &cause))?;
    let mut archive = ZipArchive::new(io::BufReader::new(file)).map_err(|cause| origin.damaged(cause))?;
    let names: Vec<String> = archive.file_names().map(|name| name.map(String::from).unwrap_or_default()).collect();
    if names.iter().any(|name| name == "[Content_Types].xml" || name == "content.xml") {
        return Ok(None);
    }
    let files: Vec<String> =
        names.iter().filter(|name| !name.ends_with('/') && !name.split('/').any(is_hidden)).cloned().collect();
    let name = choose(&files, options, origin, report)?;
    let at = names.iter().position(|other| *other == name).expect("it was chosen from these");
    let entry = archive.by_index_raw(at).map_err(|cause| origin.damaged(cause))?;
    let deflated = entry.compression() == CompressionMethod::DEFLATE;
    if entry.encrypted() || !(deflated || entry.compression() == CompressionMethod::STORE) {
        return Err(origin.fault("has a password, or is packed in an unusual way", "Unpack the archive first."));
    }
    let start = entry.data_start().ok_or_else(|| origin.damaged("its data cannot be found"))?;
    Ok(Some(Member {
        start,
        length: entry.compressed_size(),
        unpacked: entry.size(),
        deflated,
        checksum: entry.crc32(),
    }))
}

fn choose(files: &[String], options: &ReadOptions, origin: &mut Origin, report: &mut Report) -> Result<String> {
    let is_table = |name: &&String| {
        !["readme", "license", "licence"].iter().any(|word| base(name).to_lowercase().starts_with(word))
            && !matches!(extension(name).as_str(), "md" | "pdf" | "html" | "names")
    };
    let tables: Vec<&String> = files.iter().filter(is_table).collect();
    let fitting: Vec<&String> = match &options.member {
        Some(wanted) if files.contains(wanted) => vec![wanted],
        Some(wanted) => files.iter().filter(|name| base(name) == wanted).collect(),
        None if tables.len() == 1 => tables.clone(),
        None => files.iter().filter(|name| is_usual(name, origin.kind)).collect(),
    };
    match fitting[..] {
        [name] => {
            report.notes.push(format!("The table was taken from {}.", quoted(name)));
            report.detected.member = Some(name.clone());
            origin.name = format!("{} in {}", name.escape_debug(), origin.name);
            Ok(name.clone())
        }
        _ if tables.is_empty() => Err(origin.fault("holds no table", "Name a CSV, Parquet or spreadsheet file.")),
        _ => Err(origin.unsettled(format_args!("holds {}", listed(tables)), "member", "to the one to read")),
    }
}

/// Whether MovieLens, RecBole or plain English would call a file of this kind so.
fn is_usual(name: &str, kind: Kind) -> bool {
    let name = base(name).to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    match kind {
        Kind::Interactions => {
            matches!(stem, "ratings" | "interactions") || name == "u.data" || name.ends_with(".inter")
        }
        Kind::Items => matches!(stem, "movies" | "items" | "books" | "products") || name.ends_with(".item"),
        Kind::Explanations | Kind::Labels | Kind::Comparisons => stem == kind.name(),
        Kind::Dialogues => stem == "dialogues",
        Kind::Table => false,
    }
}

fn list(folder: &Path, prefix: &str, files: &mut Vec<String>, origin: &Origin) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_hidden(&name) {
            continue;
        }
        if !entry.path().is_dir() {
            // Opening a pipe would wait for ever.
            files.extend(entry.path().is_file().then(|| format!("{prefix}{name}")));
        } else if limits::FOLDERS.allows(prefix.matches('/').count() + 1) {
            list(&entry.path(), &format!("{prefix}{name}/"), files, origin)?;
        } else {
            return Err(io::Error::other(limits::FOLDERS.refusal(format_args!("{} has folders of", origin.name))));
        }
    }
    Ok(())
}

/// `.DS_Store`, `__MACOSX`, and Spark's `_SUCCESS`.
fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '_']) && name != "." && !name.contains('=')
}

fn base(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn extension(name: &str) -> String {
    name.rsplit('.').next().unwrap_or_default().to_lowercase()
}

//! Rows that could not be read. A few are warned of. Where there are many, what is left is not the
//! file that was meant, and whoever wrote it has chosen which cases count.

use std::path::Path;

use whyso_core::{Error, Result, words::count};
use whyso_tables::Report;

use crate::paths;

/// `kind` is what `whyso inspect --as` takes.
pub fn rejections(path: &str, kind: &str, report: &Report) -> Option<String> {
    let first = report.rejections.first()?;
    Some(format!(
        "{} of the {} rows of {} could not be read, first at line {} ({}). The preview, or `whyso inspect --as {kind}`, lists them.",
        count(report.rejected),
        count(report.rows),
        paths::file_name(Path::new(path)),
        first.line,
        first.reason.trim_end_matches('.'),
    ))
}

/// Fails if more than one row in ten was rejected, beside the one that a small file may end with.
pub fn warn_of_rejections(path: &str, kind: &str, report: &Report, warnings: &mut Vec<String>) -> Result<()> {
    let Some(sentence) = rejections(path, kind, report) else { return Ok(()) };
    if report.rejected > 1 + report.rows / 10 {
        let hint = "That is too many to leave out. Correct those rows, or how the file is read; see docs/data.md.";
        return Err(Error::bad_file(sentence, hint));
    }
    warnings.push(sentence);
    Ok(())
}

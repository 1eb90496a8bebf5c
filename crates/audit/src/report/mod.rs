//! The report of a run: the same pages that the window shows, with the record around them.

mod background;
mod figures;
mod summary;

use std::path::Path;

use whyso_core::{Error, Result};
use whyso_project::{Guard, Run, RunMark, Store, Study, paths};
use whyso_report::{Page, Section};

pub use self::figures::save_block;
use crate::{check::Results, views::Reviews};

pub struct Report<'a> {
    store: &'a Store,
    run: Run,
    mark: RunMark,
    /// The checks that have any cases.
    checks: Vec<Results>,
    studies: Vec<Study>,
}

fn chapter(title: &str, sections: Vec<Section>) -> Page {
    Page { title: title.into(), lead: String::new(), sections }
}

impl<'a> Report<'a> {
    fn read(store: &'a Store) -> Result<Self> {
        let run = store.run()?;
        let mark = store.run_marks()?.into_iter().find(|mark| i64::from(mark.number) == run.id);
        run.parts.iter().try_for_each(|part| store.require_sealed(part))?;
        let checks = run.parts.iter().filter(|part| part.done > 0).map(|part| Results::load(store, &run, part));
        let checks: Vec<Results> = checks.collect::<Result<_>>()?;
        let mark = mark.ok_or_else(|| Error::internal("a run was lost"))?;
        Ok(Self { store, mark, run, checks, studies: store.studies()? })
    }

    fn title(&self) -> String {
        format!("Audit of {}", paths::file_name(self.store.folder()))
    }

    fn subtitle(&self) -> String {
        let RunMark { number, started, version, .. } = &self.mark;
        format!("Run {number}, begun on {} with Whyso {version}.", whyso_core::words::day(started))
    }

    /// A check's worst cases, and what people said of any.
    fn cases(&self, results: &Results) -> Result<Vec<Section>> {
        let reviews = Reviews::read(self.store, &results.part.fingerprint)?;
        Ok([results.worst_sections()?, results.review_sections(&reviews)?].concat())
    }

    fn chapters(&self, studies: Option<Page>) -> Result<Vec<Page>> {
        let mut chapters = vec![
            chapter("Summary", self.summary()?),
            chapter("Plan", self.plan()?),
            chapter("Data and models", self.hashes()?),
        ];
        for results in &self.checks {
            let mut page = results.page()?;
            page.sections.extend(results.threshold_sections()?.into_iter().chain(results.groups_section()?));
            page.sections.extend(self.cases(results)?);
            chapters.push(page);
        }
        chapters.extend(studies);
        chapters.push(chapter("How far to trust this", self.cautions()));
        Ok(chapters)
    }
}

/// For the window: all but each check's findings, which have screens of their own.
pub fn report_page(store: &Store) -> Result<Page> {
    let report = Report::read(store)?;
    let mut sections = report.summary()?;
    for results in &report.checks {
        let named =
            |section: Section| Section { title: format!("{}: {}", results.kind.title, section.title), ..section };
        sections.extend(report.cases(results)?.into_iter().map(named));
    }
    sections.extend([report.plan()?, report.hashes()?, report.cautions()].concat());
    let studies = if report.studies.is_empty() { "" } else { ", and each study's" };
    let lead = format!("{} The saved report also holds every check's findings and charts{studies}.", report.subtitle());
    Ok(Page { title: report.title(), lead, sections })
}

/// Writes the report, and into `figures` each of its charts and tables. Gives the number of those.
/// `studies` lays out the chapter on those.
pub fn write_report(
    store: &Store,
    studies: fn(&Store) -> Result<Option<Page>>,
    path: &Path,
    figures: Option<&Path>,
) -> Result<usize> {
    let extension = path.extension().map_or("html".into(), |extension| extension.to_string_lossy().to_lowercase());
    if !["pdf", "html", "htm"].contains(&extension.as_str()) {
        let hint = "Give a name that ends in .pdf or .html.";
        return Err(Error::usage(format!("{} is not the name of a PDF or HTML file.", path.display()), hint));
    }
    let guard = Guard::of(store)?;
    figures.into_iter().chain([path]).try_for_each(|path| guard.allow(path))?;
    let report = Report::read(store)?;
    let chapters = report.chapters(studies(store)?)?;
    let document = whyso_report::on_paper(report.title(), report.subtitle(), &chapters);
    paths::write_bytes(path, &if extension == "pdf" { document.pdf()? } else { document.html().into_bytes() })?;
    figures.map_or(Ok(0), |folder| figures::write_all(&guard, &chapters, folder))
}

//! The report of a run: the same pages that the window shows, with the record around them.

mod background;
mod figures;
mod plan;

use std::path::Path;

use whyso_core::{Error, Result};
use whyso_project::{Guard, Run, RunMark, Store, Study, paths};
use whyso_report::{
    Detail, Page, Section,
    document::{ChapterKind, Document},
};

pub use self::figures::save_block;
use crate::{check::Results, opening::opening, views::Reviews};

/// The front of a PDF is cut down until it takes no more.
const FRONT_PAGES: usize = 2;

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

    /// All that follows the front: each check's findings and the studies, and then the appendices.
    fn chapters(&self, studies: Option<Page>) -> Result<[Vec<Page>; 2]> {
        let mut body = Vec::new();
        for results in &self.checks {
            let mut page = results.page()?;
            page.sections.extend(results.threshold_sections()?.into_iter().chain(results.groups_section()?));
            page.sections.extend(self.cases(results)?);
            body.push(page);
        }
        body.extend(studies);
        let appendices = vec![
            chapter("Method, and how far to trust it", self.cautions()),
            chapter("Plan", self.plan()?),
            chapter("Data and models", self.hashes()?),
        ];
        Ok([body, appendices])
    }

    fn document(&self, [body, appendices]: &[Vec<Page>; 2], is_paged: bool) -> Result<Document> {
        let opening = opening(self.store, &self.run, &Vec::from_iter(&self.checks))?;
        let mut document = Document { title: self.title(), subtitle: self.subtitle(), chapters: Vec::new() };
        for detail in Detail::ALL {
            document.chapters = [opening.front(detail)].into_iter().chain(opening.remainder(detail)).collect();
            if !is_paged || document.front_pages()? <= FRONT_PAGES {
                break;
            }
        }
        document.chapters.extend(body.iter().map(|page| page.on_paper(ChapterKind::Body)));
        document.chapters.extend(appendices.iter().map(|page| page.on_paper(ChapterKind::Appendix)));
        Ok(document)
    }
}

/// For the window: all but the opening and each check's findings, which have views of their own.
pub fn report_page(store: &Store) -> Result<Page> {
    let report = Report::read(store)?;
    let mut sections = Vec::new();
    for results in &report.checks {
        let named =
            |section: Section| Section { title: format!("{}: {}", results.kind.title, section.title), ..section };
        sections.extend(report.cases(results)?.into_iter().map(named));
    }
    sections.extend([report.cautions(), report.plan()?, report.hashes()?].concat());
    let studies = if report.studies.is_empty() { "" } else { ", and each study's" };
    let lead = format!("{} The saved report also holds every check's figures and charts{studies}.", report.subtitle());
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
    let document = report.document(&chapters, extension == "pdf")?;
    paths::write_bytes(path, &if extension == "pdf" { document.pdf()? } else { document.html().into_bytes() })?;
    figures.map_or(Ok(0), |folder| figures::write_all(&guard, &chapters.concat(), folder))
}

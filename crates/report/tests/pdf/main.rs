//! PDFs are read back by Poppler. Each stays in `target/tmp`, to be looked at.

mod documents;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use documents::*;
use whyso_report::{
    Width,
    document::{ChapterKind, Document, Element, Entry, Line, System, Tone},
};

struct Pdf(PathBuf);

impl Pdf {
    /// Also requires that no word leaves the margins or lies over another.
    fn of(name: &str, document: &Document) -> Self {
        let pdf = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.pdf")));
        fs::write(&pdf.0, document.pdf().unwrap()).unwrap();
        fs::write(pdf.0.with_extension("html"), document.html()).unwrap();
        let boxes = pdf.read("pdftotext", &["-bbox"], &["-"]);
        let boxes = roxmltree::Document::parse(&boxes[boxes.find("<html").unwrap()..]).unwrap();
        for page in boxes.descendants().filter(|node| node.has_tag_name("page")) {
            let word = |node: roxmltree::Node| {
                let sides =
                    ["xMin", "xMax", "yMin", "yMax"].map(|side| node.attribute(side).unwrap().parse::<f32>().unwrap());
                (node.text().unwrap_or_default().to_owned(), sides)
            };
            let words: Vec<_> = page.children().filter(|node| node.is_element()).map(word).collect();
            assert!(words.len() > 8, "a page is empty but for its foot");
            for (at, (word, [left, right, top, bottom])) in words.iter().enumerate() {
                assert!(*left > 42.0 && *right < 554.0 && *top > 38.0 && *bottom < 820.0, "{word} leaves the margins");
                for (other, [l, r, t, b]) in &words[..at] {
                    let (across, down) = (right.min(*r) - left.max(*l), bottom.min(*b) - top.max(*t));
                    assert!(across < 1.0 || down < 2.5, "{word} lies over {other}");
                }
            }
        }
        pdf
    }

    fn read(&self, tool: &str, before: &[&str], after: &[&str]) -> String {
        let read = Command::new(tool)
            .args(before)
            .arg(&self.0)
            .args(after)
            .output()
            .expect("`npm run setup -- --tests` installs it");
        assert!(read.status.success() && read.stderr.is_empty(), "{}", String::from_utf8_lossy(&read.stderr));
        String::from_utf8(read.stdout).unwrap()
    }

    fn pages(&self) -> Vec<String> {
        self.read("pdftotext", &["-raw"], &["-"]).split_terminator('\u{c}').map(String::from).collect()
    }
}

fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn the_front_of_twelve_systems_fits_two_pages_and_its_length_is_known_beforehand() {
    for (systems, length) in [(1, 1), (12, 2), (24, 3)] {
        let document = whole(systems);
        let pages = Pdf::of(&format!("systems-{systems}"), &document).pages();
        assert_eq!(document.front_pages().unwrap(), length);
        assert!(pages[length].starts_with("Contents") && pages[length - 1].contains("Limit 4"));
        let front = pages[..length].concat();
        assert!(front.contains("systems give reasons that don't hold"));
        assert_eq!(front.matches("To mend it").count(), systems);
        assert!(["✗", "!", "✓"].iter().all(|sign| front.contains(sign)));
    }
}

#[test]
fn contents_bookmarks_and_page_numbers_agree_with_the_pages() {
    let document = whole(2);
    let pdf = Pdf::of("contents", &document);
    let (pages, outline) = (pdf.pages(), pdf.read("pdftohtml", &["-xml", "-stdout", "-i"], &[]));
    let contents = unspaced(pages.iter().find(|page| page.starts_with("Contents")).unwrap());
    let html = document.html();
    let mut place = html.find("don't hold").unwrap();
    assert!(place < html.find("<nav").unwrap());
    for (entry, heading) in
        [("1Reasons", "1. Reasons"), ("AHashes", "Appendix A. Hashes"), ("BPlan", "Appendix B. Plan")]
    {
        let page = 1 + pages.iter().position(|page| page.contains(heading)).unwrap();
        assert!(contents.contains(&format!("{entry}{page}")), "{contents}");
        assert!(outline.contains(&format!("<item page=\"{page}\">{heading}</item>")), "{heading}");
        assert!(outline.contains(&format!(".html#{page}\"")), "no link to {heading}");
        place += html[place..].find(heading).unwrap();
    }
    assert!(pages.iter().zip(1..).all(|(page, number)| page.contains(&format!("{number} of {}", pages.len()))));
}

#[test]
fn what_runs_over_pages_loses_nothing_and_repeats_only_its_header() {
    let pages = Pdf::of("running-over", &whole(3)).pages();
    let all = pages.concat();
    let once = |text: String| assert_eq!(all.matches(&text).count(), 1, "{text}");
    (0..90).map(hash).for_each(once);
    (0..90).map(|at| format!("key_{at} = \"2x3 -> 6\"")).for_each(once);
    let labels = all.split_whitespace().filter(|word| word.starts_with("tall-"));
    assert_eq!(Vec::from_iter(labels), Vec::from_iter((0..70).map(|at| format!("tall-{at}"))));
    let of_files: Vec<&String> = pages.iter().filter(|page| page.contains(".csv")).collect();
    assert!(of_files.len() > 1 && of_files.iter().all(|page| page.contains("SHA-256")));
}

#[test]
fn fonts_are_subset_charts_are_vectors_and_the_bytes_repeat() {
    let pdf = Pdf::of("repeated", &whole(1));
    let bytes = fs::read(&pdf.0).unwrap();
    assert!(bytes == whole(1).pdf().unwrap() && bytes.len() < 150_000);
    let fonts = pdf.read("pdffonts", &[], &[]);
    assert!(
        fonts.lines().count() > 2
            && fonts.lines().skip(2).all(|font| font.contains("+Inter") && font.contains("yes yes yes")),
        "{fonts}"
    );
    assert_eq!(pdf.read("pdfimages", &["-list"], &[]).lines().count(), 2);
}

#[test]
fn long_titles_unbroken_words_and_wide_tables_fit() {
    let (title, unbroken) = ("Audit of the reasons given for refused loans ".repeat(6), "0a1b2c3d".repeat(40));
    let headers: Vec<String> = (0..24).map(|at| format!("Measure{at}")).collect();
    let headers: Vec<&str> = ["System"].into_iter().chain(headers.iter().map(String::as_str)).collect();
    let figures =
        |row: usize| (0..24).map(move |at| Entry::Figure(format!("{row}.{at:02}%"), vec!["10.5% to 20.5%".into()]));
    let wide = table(&headers, (1..4).map(|row| [text(format!("row{row}"))].into_iter().chain(figures(row)).collect()));
    let essay: String = (0..2500).map(|at| format!("w{at}. ")).collect();
    let tall = table(&["Word", "Essay"], [vec![text(&unbroken), text(essay)], vec![text("short")], Vec::new()]);
    let line = |tone| Line {
        title: String::new(),
        tone,
        text: unbroken.clone(),
        example: Some("a\r\nb\u{2029}שלום\0".into()),
        hint: None,
    };
    let system = System {
        name: unbroken.clone(),
        about: title.clone(),
        tone: Tone::Bad,
        lines: [Tone::Bad, Tone::Good, Tone::Plain].map(line).into(),
    };
    let front = vec![Element::Opinion(Tone::Doubtful, title.clone()), Element::Systems(vec![system]), table(&[], [])];
    let chapters = vec![
        chapter(ChapterKind::Front, "Opinion", vec![passage("", front)]),
        chapter(ChapterKind::Body, &title, vec![passage(&unbroken, vec![wide, tall, Element::Cards(Vec::new())])]),
    ];
    let pages = Pdf::of("long", &document(&title, chapters)).pages();
    let all = pages.concat();
    assert!(unspaced(&pages[0]).starts_with(&unspaced(&title)) && unspaced(&all).contains(&unbroken));
    assert!((0..24).all(|at| all.contains(&format!("3.{at:02}%"))) && all.matches("row3").count() > 1);
    assert!((0..2500).all(|at| all.matches(&format!("w{at}.")).count() == 1));
}

#[test]
fn japanese_is_set_in_a_system_font_and_no_line_begins_with_its_punctuation() {
    let long = JAPANESE.repeat(12);
    let line = Line {
        title: String::new(),
        tone: Tone::Bad,
        text: JAPANESE.into(),
        example: Some(format!("User 7: {JAPANESE}")),
        hint: None,
    };
    let system =
        System {
            name: "映画の推薦".into(), about: "アプリの説明文".into(), tone: Tone::Bad, lines: vec![line]
        };
    let elements = vec![
        Element::Opinion(Tone::Bad, "3つのうち2つのシステムの説明は正しくありません".into()),
        Element::Systems(vec![system]),
        Element::Note(Tone::Doubtful, long.clone()),
        table(
            &["利用者", "説明", "Quoted"],
            (0..4).map(|at| vec![text("山田"), text(JAPANESE.repeat(at + 1)), text("Привет, Ελλάδα, Việt")]),
        ),
        chart("説明", 3, Width::Full),
    ];
    let pages = Pdf::of(
        "japanese",
        &document(
            "推薦システムの監査 (2026)",
            vec![chapter(ChapterKind::Front, "意見", vec![passage("結果", elements)])],
        ),
    )
    .pages();
    assert!(unspaced(&pages[0]).contains(&long) && unspaced(&pages[0]).contains("説明2") && pages[0].contains("Việt"));
    assert!(pages[0].lines().all(|line| !line.starts_with(['。', '、', '」']) && !line.ends_with('「')));
}

#[test]
fn a_sentence_runs_the_way_of_most_of_its_letters() {
    let notes = ["שרה was told nothing", "שרה לא קיבלה הסבר ID"].map(|text| Element::Note(Tone::Plain, text.into()));
    let boxes = Pdf::of("directions", &of_elements(notes.into())).read("pdftotext", &["-bbox"], &["-"]);
    let left = |word: &str| {
        let line = boxes.lines().find(|line| line.contains(&format!(">{word}<"))).unwrap();
        line.split('"').nth(1).unwrap().parse::<f32>().unwrap()
    };
    // A note's text begins at 51 points, so only the name can lie before "was", and nothing before "ID".
    assert!(left("was") > 60.0 && left("ID") < 52.0, "{boxes}");
}

#[test]
fn a_letter_that_no_font_has_is_refused_and_a_symbol_is_spelt_out() {
    let noted = |text: &str| of_elements(vec![Element::Note(Tone::Plain, text.into())]);
    let mut rare = noted("A name with \u{323af} in it");
    let error = rare.pdf().unwrap_err();
    assert!(error.message.contains("U+323AF") && error.hint.contains("HTML"), "{error}");
    rare.chapters[0].kind = ChapterKind::Front;
    assert_eq!(rare.front_pages().unwrap(), 1);

    let text = Pdf::of("symbol", &noted("Great film \u{10fffd}!")).pages().concat();
    assert!(text.contains("Great film [U+10FFFD]!") && text.contains("no font had U+10FFFD"), "{text}");
}

//! The corpora of dialogues that Whyso can fetch. Two are published as plain files, which are asked
//! for at a fixed commit.

use std::path::Path;

use whyso_core::{ErrorCode, Progress, Result};

use super::{Fetched, Source, check, endpoint_of, fetch, write_whole};

/// `interactions` holds the dialogues to audit. `items` and `readme` hold others.
pub const CORPORA: &[Source] = &[
    Source {
        name: "iard",
        title: "IARD",
        description: "336 of ReDial's dialogues about films, with each of the recommender's turns labelled by people.",
        credit: "Cai and Chen, “Predicting User Intents and Satisfaction with Dialogue-based Conversational \
                 Recommendations”, UMAP 2020, on dialogues by Li and others 2018.",
        terms: "The labels are under the MIT licence, and the dialogues under Creative Commons Attribution 4.0: you \
                may use, change and pass them on, if you credit their makers.",
        terms_url: "https://github.com/wanlingcai1997/umap_2020_IARD/blob/021d2a8f333dacb8a0e61096dbec23a899bbd784/LICENSE",
        url: "https://raw.githubusercontent.com/wanlingcai1997/umap_2020_IARD/021d2a8f333dacb8a0e61096dbec23a899bbd784/",
        megabytes: 2.1,
        md5: None,
        interactions: "umap2020_IARD_Cai.json",
        items: "umap2020_IARD_Cai.json",
        readme: "LICENSE",
    },
    Source {
        name: "inspired",
        title: "INSPIRED",
        description: "1,001 dialogues about films, with each of the recommender's sentences labelled by people.",
        credit: "Hayati, Kang, Zhu, Shi and Yu, “INSPIRED: Toward Sociable Recommendation Dialog Systems”, EMNLP 2020.",
        terms: "Its makers give no licence. Don't pass it on, and ask them before any use beyond your own research.",
        terms_url: "https://github.com/sweetpeach/Inspired",
        url: "https://raw.githubusercontent.com/sweetpeach/Inspired/782d7c1845d11f75d2542809c7f2a51b63ef0304/data/dialog_data/",
        megabytes: 13.0,
        md5: None,
        interactions: "test.tsv",
        items: "dev.tsv",
        readme: "train.tsv",
    },
    Source {
        name: "redial",
        title: "ReDial",
        description: "11,348 dialogues about films, with titles marked and no strategies labelled.",
        credit: "Li, Kahou, Schulz, Michalski, Charlin and Pal, “Towards Deep Conversational Recommendations”, \
                 NeurIPS 2018.",
        terms: super::sources::FREE_WITH_CREDIT,
        terms_url: "https://redialdata.github.io/website/",
        url: "https://github.com/ReDialData/website/raw/data/redial_dataset.zip",
        megabytes: 5.8,
        md5: None,
        interactions: "test_data.jsonl",
        items: "train_data.jsonl",
        readme: "movies_with_mentions.csv",
    },
];

const CHECKSUMS: [(&str, &str); 3] = [
    ("umap2020_IARD_Cai.json", "fba36f9d5c8eda322f75d35f99816e26"),
    ("dev.tsv", "e9b3adab5a1e0177531ec46caad51a02"),
    ("test.tsv", "6600506effabf0fc3e238d23628b5e12"),
];

/// As [`fetch`]. The corpus can be used without its `readme`, so a failure to get that is only noted.
pub fn fetch_corpus(source: &Source, mirror: Option<&str>, folder: &Path, progress: &dyn Progress) -> Result<Fetched> {
    if source.url.ends_with(".zip") {
        return fetch(source, mirror, folder, progress);
    }
    let home = folder.join(source.name);
    for name in [source.interactions, source.items, source.readme] {
        if home.join(name).is_file() {
            continue;
        }
        match fetch_file(source, name, mirror, folder, progress) {
            Err(error) if name == source.readme && error.code == ErrorCode::Network => {
                progress.note(&format!("{name} was not fetched. {}", error.message));
            }
            fetched => fetched?,
        }
    }
    Ok(source.files_in(folder))
}

fn fetch_file(source: &Source, name: &str, mirror: Option<&str>, folder: &Path, progress: &dyn Progress) -> Result<()> {
    let from = endpoint_of(&format!("{}{name}", source.url), mirror)?;
    source.download(&from, progress).run(folder, name, |file| {
        match CHECKSUMS.iter().find(|(known, _)| *known == name) {
            Some((_, expected)) => check(file, expected, &from)?,
            None => progress.note(&format!("No checksum is known for {name}, so it was not checked.")),
        }
        write_whole(&folder.join(source.name), name, &file.contents()?)
    })
}

//! Reads the files that `[dialogue]` names. What does not fit is noted, and the rest is used.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::Path,
    sync::Arc,
};

use rand::seq::SliceRandom;
use whyso_core::{Dialogue, Error, Progress, Result, Seed, words::count};
use whyso_dialogue::{PEOPLE, PLANTED, Preferred, Recorded, Taxonomy};
use whyso_http::is_model_name;
use whyso_project::{InputFile, Plan, paths, warn_of_rejections};
use whyso_tables::{ReadOptions, Report, UNORDERED, read_dialogues, read_preferences, read_replies, read_taxonomy};
use whyso_text::model_files;

use crate::plan::DialoguePlan;

/// More than this many different labels are free text, and no taxonomy.
const MOST_STRATEGIES: usize = 100;

#[derive(Default)]
pub(crate) struct Conversations {
    pub labelled: Arc<Vec<Dialogue>>,
    pub dialogues: Arc<Vec<Dialogue>>,
    /// The places of those whose turns are the cases.
    pub audited: Vec<usize>,
    pub taxonomy: Taxonomy,
    /// The responders that are files.
    pub recorded: BTreeMap<String, Arc<Recorded>>,
    pub preferences: HashMap<(String, usize), Vec<Preferred>>,
    pub files: Vec<InputFile>,
    pub notes: Vec<String>,
    /// How many turns the recommender has in each dialogue.
    turns: HashMap<String, usize>,
}

fn name(path: &str) -> String {
    paths::file_name(Path::new(path))
}

/// The first few of the different ones.
fn some<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names = BTreeSet::from_iter(names);
    let shown: Vec<String> =
        names.iter().take(5).map(|name| format!("{:?}", name.chars().take(40).collect::<String>())).collect();
    shown.join(", ") + if names.len() > shown.len() { " and more" } else { "" }
}

impl Conversations {
    pub fn read(plan: &Plan, table: &DialoguePlan, seed: Seed, progress: &dyn Progress) -> Result<Self> {
        progress.step("Reading the dialogues", 0, 0)?;
        let mut read = Self::default();
        read.dialogues = read.open("dialogues", &table.dialogues, &table.read.dialogues)?;
        let is_same = |path: &&String| {
            **path == table.dialogues
                && (table.read.labelled.is_default() || table.read.labelled == table.read.dialogues)
        };
        read.labelled = match table.labelled.as_ref().filter(|path| !is_same(path)) {
            Some(path) => read.open("labelled", path, &table.read.labelled)?,
            None => read.dialogues.clone(),
        };
        read.turns = read.dialogues.iter().map(|dialogue| (dialogue.id.clone(), dialogue.places().len())).collect();
        read.choose(table, seed)?;
        read.choose_taxonomy(table)?;
        for (responder, own) in table.responders.iter().filter_map(|name| plan.responder.get_key_value(name)) {
            own.replies.iter().try_for_each(|path| read.replies(responder, path, &own.read))?;
        }
        table.preferences.iter().try_for_each(|path| read.preferences(path, table))?;
        if let Some(folder) = table.annotator_folder(&Vec::from_iter(plan.llm.keys().cloned())) {
            if !Path::new(folder).is_dir() {
                let hint =
                    "Give \"tf-idf\", \"people\", a language model of the plan, or the folder of a text model in ONNX.";
                return Err(Error::bad_plan(format!("There is no annotator at {folder}."), hint));
            }
            for file in model_files(Path::new(folder)) {
                read.files.push(InputFile::hash("annotator", &file)?);
            }
        }
        if let Some(folder) = table.pair_encoder.as_deref().filter(|name| !is_model_name(name)) {
            if !Path::new(folder).is_dir() {
                let hint =
                    "Give a name on the hub, such as sentence-transformers/all-MiniLM-L6-v2, or a model's folder.";
                return Err(Error::bad_plan(format!("There is no encoder at {folder}."), hint));
            }
            read.files.push(InputFile::hash("pair_encoder", Path::new(folder))?);
        }
        read.doubt_tags(table);
        Ok(read)
    }

    /// Notes the corrections that can't apply, and the responders that people's labels can't tag.
    fn doubt_tags(&mut self, table: &DialoguePlan) {
        let audited = self.audited_ids();
        let idle = table.corrections.iter().filter(|correction| {
            let is_known = correction.responder == PEOPLE || table.responders.contains(&correction.responder);
            !(is_known
                && audited.contains(correction.dialogue.as_str())
                && self.has(&correction.dialogue, correction.turn)
                && self.taxonomy.place(&correction.strategy).is_some())
        });
        self.note(
            idle.count(),
            "Corrections that name no audited turn, responder or strategy of this plan are left out",
        );
        let has_labels = |name: &str| match self.recorded.get(name) {
            Some(recorded) => recorded.0.values().any(|said| said.label.is_some()),
            None => PLANTED.iter().any(|&(planted, _, share)| planted == name && share > 0.0),
        };
        let bare: Vec<&str> = table.responders.iter().map(String::as_str).filter(|name| !has_labels(name)).collect();
        if table.annotator == PEOPLE && !bare.is_empty() {
            self.notes.push(format!(
                "The annotator is \"people\", so replies of {} that come with no strategy have no alignment.",
                some(bare)
            ));
        }
    }

    fn audited_ids(&self) -> BTreeSet<&str> {
        self.audited.iter().map(|&at| self.dialogues[at].id.as_str()).collect()
    }

    /// The number of cases.
    pub fn total(&self) -> usize {
        self.audited.iter().map(|&at| self.turns[&self.dialogues[at].id].max(1)).sum()
    }

    fn has(&self, dialogue: &str, turn: usize) -> bool {
        self.turns.get(dialogue).is_some_and(|&turns| (1..=turns).contains(&turn))
    }

    fn note(&mut self, number: usize, what: &str) {
        self.notes.extend((number > 0).then(|| format!("{what}: {}.", count(number))));
    }

    fn keep(&mut self, key: &str, path: &str, kind: &str, report: &Report) -> Result<()> {
        warn_of_rejections(path, kind, report, &mut self.notes)?;
        self.files.push(InputFile::hash(key, Path::new(path))?);
        Ok(())
    }

    fn open(&mut self, key: &str, path: &str, options: &ReadOptions) -> Result<Arc<Vec<Dialogue>>> {
        let (dialogues, report) = read_dialogues(Path::new(path), options)
            .map_err(|error| error.in_table(&format!("dialogue.read.{key}")))?;
        self.keep(key, path, "dialogues", &report)?;
        let unordered = report.notes.iter().filter(|note| note.ends_with(UNORDERED));
        self.notes.extend(unordered.map(|note| format!("In {}, {note}", name(path))));
        Ok(Arc::new(dialogues))
    }

    fn choose(&mut self, table: &DialoguePlan, seed: Seed) -> Result<()> {
        let dialogues = self.dialogues.clone();
        let silent: Vec<&str> =
            dialogues.iter().map(|dialogue| dialogue.id.as_str()).filter(|id| !self.has(id, 1)).collect();
        if silent.len() == dialogues.len() {
            let message = format!("No dialogue of {} has a recommender turn.", name(&table.dialogues));
            return Err(Error::bad_file(message, "Call the recommender \"recommender\" or \"assistant\" in the file."));
        }
        self.note(
            silent.len(),
            &format!("Dialogues with no recommender turn ({}) are left out", some(silent.iter().copied())),
        );
        self.audited = (0..dialogues.len()).collect();
        if let Some(sample) = table.sample {
            self.audited.shuffle(&mut seed.child("dialogues").random());
            self.audited.truncate(sample);
            self.audited.sort_unstable();
        }
        Ok(())
    }

    fn choose_taxonomy(&mut self, table: &DialoguePlan) -> Result<()> {
        let comparison_source = table.labelled.as_ref().unwrap_or(&table.dialogues);
        let too_many = |path: &str| {
            let message = format!("{} has more than {MOST_STRATEGIES} different strategies.", name(path));
            Error::bad_file(message, "Check that the right column is read as the label, or give a shorter `taxonomy`.")
        };
        self.taxonomy = match table.taxonomy.as_ref().map(|name| (name, Taxonomy::built_in(name))) {
            Some((_, Some(built_in))) => built_in,
            Some((path, None)) => {
                let (strategies, report) = read_taxonomy(Path::new(path)).map_err(Error::without_settings)?;
                self.keep("taxonomy", path, "table", &report)?;
                strategies.into_iter().collect()
            }
            None => Taxonomy::fitting(&self.labelled),
        };
        if self.taxonomy.0.len() > MOST_STRATEGIES {
            return Err(too_many(table.taxonomy.as_ref().unwrap_or(comparison_source)));
        }
        let files = [(comparison_source, self.labelled.clone()), (&table.dialogues, self.dialogues.clone())];
        for (path, dialogues) in &files[usize::from(Arc::ptr_eq(&self.labelled, &self.dialogues))..] {
            let unknown = self.taxonomy.unknown(dialogues);
            self.note(
                unknown.len(),
                &format!("Unknown labels in {} ({}) are left out", name(path), some(unknown.iter().copied())),
            );
        }
        if self.taxonomy.known(&self.labelled) == 0 {
            self.notes.push(format!(
                "{} has no labels to learn strategies from. Set `labelled` to dialogues that have some.",
                name(comparison_source)
            ));
        }
        Ok(())
    }

    fn replies(&mut self, responder: &str, path: &str, options: &ReadOptions) -> Result<()> {
        let (replies, report) = read_replies(Path::new(path), options, responder)
            .map_err(|error| error.in_table(&format!("responder.{responder}.read")))?;
        self.keep("replies", path, "table", &report)?;
        let (replies, stray): (Vec<_>, Vec<_>) =
            replies.into_iter().partition(|reply| self.has(&reply.dialogue, reply.turn));
        if replies.is_empty() {
            return Err(Error::bad_file(
                format!("{} has no reply of \"{responder}\" to any turn of the dialogues.", name(path)),
                "Give each row the `dialogue` and the `turn` that `whyso inspect --as dialogues` shows.",
            ));
        }
        self.note(stray.len(), &format!("Replies in {} that answer no turn of the dialogues are left out", name(path)));
        if let Some(other) = replies[0].responder.as_deref().filter(|other| *other != responder) {
            self.notes.push(format!(
                "The replies in {} are marked as those of {}, and are taken for those of \"{responder}\".",
                name(path),
                some([other])
            ));
        }
        let labels = replies.iter().filter_map(|reply| reply.said.label.as_deref());
        let unknown: Vec<&str> = labels.filter(|label| self.taxonomy.place(label).is_none()).collect();
        self.note(
            unknown.len(),
            &format!("Unknown labels in {} ({}) are left out", name(path), some(unknown.iter().copied())),
        );
        let by_turn = replies.into_iter().map(|reply| ((reply.dialogue, reply.turn), reply.said));
        self.recorded.insert(responder.into(), Arc::new(Recorded(by_turn.collect())));
        Ok(())
    }

    fn preferences(&mut self, path: &str, table: &DialoguePlan) -> Result<()> {
        let (all, report) = read_preferences(Path::new(path), &table.read.preferences)
            .map_err(|error| error.in_table("dialogue.read.preferences"))?;
        self.keep("preferences", path, "table", &report)?;
        let named = all.iter().flat_map(|preference| &preference.responders);
        let strangers: Vec<&str> =
            named.filter(|name| *name != PEOPLE && !table.responders.contains(name)).map(String::as_str).collect();
        if !strangers.is_empty() {
            self.notes.push(format!(
                "Preferences about {} are left out, since `responders` does not name them.",
                some(strangers)
            ));
        }
        let audited = self.audited_ids();
        let (kept, stray): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|row| audited.contains(row.dialogue.as_str()) && self.has(&row.dialogue, row.turn));
        self.note(stray.len(), &format!("Preferences in {} that are about no audited turn are left out", name(path)));
        for row in kept {
            self.preferences
                .entry((row.dialogue, row.turn))
                .or_default()
                .push(Preferred { responders: row.responders, winner: row.winner });
        }
        Ok(())
    }
}

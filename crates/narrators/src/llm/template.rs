//! The form of a prompt file: comments, then messages under `[system]`, `[user]` and
//! `[assistant]`, with `{placeholders}`.

use whyso_core::{Message, Role};

#[derive(Clone, Debug)]
pub(super) struct Template(Vec<Message>);

/// The text before a placeholder, and its name; the last piece has none.
type Piece<'a> = (&'a str, Option<&'a str>);

impl Template {
    /// The error reads on from the prompt's name.
    pub fn parse(text: &str, required: &[&str], optional: &[&str]) -> Result<Self, String> {
        let mut messages = Vec::new();
        for (heading, content) in sections(text) {
            let role = match heading {
                None | Some("user") => Role::User,
                Some("system") => Role::System,
                Some("assistant") => Role::Assistant,
                Some(other) => {
                    return Err(format!("has a part [{other}], which is not [system], [user] or [assistant]"));
                }
            };
            if !content.is_empty() {
                messages.push(Message { role, content });
            }
        }
        let used: Vec<&str> =
            messages.iter().flat_map(|message| pieces(&message.content)).filter_map(|(_, name)| name).collect();
        if let Some(unknown) = used.iter().find(|name| !required.contains(name) && !optional.contains(name)) {
            let known = [required, optional].concat().join("}, {");
            return Err(format!("has the unknown placeholder {{{unknown}}}; it may use {{{known}}}"));
        }
        // This also keeps a plan from passing off some private file as a prompt, to have it sent away.
        if let Some(missing) = required.iter().find(|name| !used.contains(name)) {
            return Err(format!("lacks the placeholder {{{missing}}}"));
        }
        if messages.last().is_none_or(|last| last.role != Role::User) {
            return Err("does not end with a [user] part".into());
        }
        Ok(Self(messages))
    }

    /// In one pass, so that braces in a value stay text.
    pub fn fill(&self, values: &[(&str, &str)]) -> Vec<Message> {
        let value = |name: &str| values.iter().find(|(key, _)| *key == name).expect("placeholders were checked").1;
        let fill =
            |text: &str| pieces(text).into_iter().flat_map(|(text, name)| [text, name.map_or("", value)]).collect();
        self.0.iter().map(|message| Message { role: message.role, content: fill(&message.content) }).collect()
    }
}

/// Each `[heading]` with the trimmed text below it. Only the file's opening lines can be comments,
/// so that a prompt may use Markdown's headings.
pub(super) fn sections(text: &str) -> Vec<(Option<&str>, String)> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    let mut sections = vec![(None, Vec::new())];
    for line in lines.skip_while(|line| line.starts_with('#') || line.trim().is_empty()) {
        match line.trim_end().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(|name| is_name(name)) {
            Some(heading) => sections.push((Some(heading), Vec::new())),
            None => sections.last_mut().expect("there is always one").1.push(line),
        }
    }
    sections.into_iter().map(|(heading, lines)| (heading, lines.join("\n").trim().to_owned())).collect()
}

/// Braces around anything but a name are text, as in an example of JSON.
fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut from) = (Vec::new(), 0);
    for (open, _) in text.match_indices('{') {
        if let Some((name, _)) = text[open + 1..].split_once('}').filter(|(name, _)| is_name(name)) {
            pieces.push((&text[from..open], Some(name)));
            from = open + name.len() + 2;
        }
    }
    pieces.push((&text[from..], None));
    pieces
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
}

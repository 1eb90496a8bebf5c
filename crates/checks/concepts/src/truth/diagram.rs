//! A graph in DAGitty's or Graphviz's language. Both give arrows and no equations.

use std::{iter::Peekable, vec::IntoIter};

use whyso_core::{Error, Result};

use crate::graph::{refuse, sorted};

const DEEPEST: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagram {
    pub names: Vec<String>,
    /// For each name, the places of its causes.
    pub parents: Vec<Vec<usize>>,
    /// The node that DAGitty marks so.
    pub outcome: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Token {
    Word(String),
    Arrow(String),
    Mark(char),
}

type Tokens = Peekable<IntoIter<Token>>;

fn malformed(what: &str) -> Error {
    refuse(format!("The graph can't be read: {what}."), "Write it as in `dag { a -> b }` or `digraph { a -> b }`.")
}

fn tokens(mut text: &str) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    let is_arrow = |letter: char| "<->@".contains(letter);
    let is_word = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
    while let Some(first) = text.chars().next() {
        let run = |holds: &dyn Fn(char) -> bool| text.find(|letter| !holds(letter)).unwrap_or(text.len());
        let length = match first {
            '#' | '/' if first == '#' || text.starts_with("//") => run(&|letter| letter != '\n'),
            '/' if text.starts_with("/*") => text.find("*/").ok_or_else(|| malformed("a comment never ends"))? + 2,
            '"' => {
                let closes = |&(at, _): &(usize, &str)| at > 0 && !text[..at].ends_with('\\');
                let (end, _) =
                    text.match_indices('"').find(closes).ok_or_else(|| malformed("a quotation never ends"))?;
                tokens.push(Token::Word(text[1..end].replace("\\\"", "\"")));
                end + 1
            }
            _ if is_arrow(first) => {
                tokens.push(Token::Arrow(text[..run(&is_arrow)].into()));
                run(&is_arrow)
            }
            _ if is_word(first) => {
                tokens.push(Token::Word(text[..run(&is_word)].into()));
                run(&is_word)
            }
            _ => {
                tokens.extend((!first.is_whitespace()).then_some(Token::Mark(first)));
                first.len_utf8()
            }
        };
        text = &text[length..];
    }
    Ok(tokens)
}

/// The tokens between square brackets, if those come next.
fn attributes(tokens: &mut Tokens) -> Vec<Token> {
    let mut found = Vec::new();
    while tokens.next_if_eq(&Token::Mark('[')).is_some() {
        found.extend(tokens.by_ref().take_while(|token| *token != Token::Mark(']')));
    }
    found
}

impl Diagram {
    /// Whether a text opens as one of the two languages does.
    pub fn is_one(text: &str) -> bool {
        let start = text.find('{').and_then(|brace| tokens(&text[..brace]).ok()).unwrap_or_default();
        let is_kind =
            |word: &str| ["dag", "pdag", "mag", "pag", "digraph", "graph"].contains(&word.to_lowercase().as_str());
        start.iter().any(|token| matches!(token, Token::Word(word) if is_kind(word)))
            && !start.contains(&Token::Mark('='))
    }

    /// A cycle, and an edge without one direction, are refused by name.
    pub fn parse(text: &str) -> Result<Self> {
        let mut tokens = tokens(text)?.into_iter().peekable();
        tokens.find(|token| *token == Token::Mark('{')).ok_or_else(|| malformed("it has no {"))?;
        let mut diagram = Self::default();
        diagram.block(&mut tokens, 0)?;
        let names: Vec<&str> = diagram.names.iter().map(String::as_str).collect();
        sorted(&names, &diagram.parents.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        Ok(diagram)
    }

    fn node(&mut self, name: String) -> usize {
        self.names.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.names.push(name);
            self.parents.push(Vec::new());
            self.names.len() - 1
        })
    }

    /// Reads up to the closing brace, and gives the nodes that were named.
    fn block(&mut self, tokens: &mut Tokens, depth: usize) -> Result<Vec<usize>> {
        let mut named = Vec::new();
        while tokens.next_if_eq(&Token::Mark('}')).is_none() {
            let (mut left, mut edges) = (self.operand(tokens, depth)?, Vec::new());
            named.extend(&left);
            while let Some(Token::Arrow(arrow)) = tokens.next_if(|token| matches!(token, Token::Arrow(_))) {
                let right = self.operand(tokens, depth)?;
                if left.is_empty() || right.is_empty() {
                    return Err(malformed(&format!("a {arrow} has no name on one side")));
                }
                edges.extend(
                    left.iter()
                        .flat_map(|&from| right.iter().map(move |&to| (from, to)))
                        .map(|ends| (ends, arrow.clone())),
                );
                named.extend(&right);
                left = right;
            }
            let attributes = attributes(tokens);
            let word = |word: &str| Token::Word(word.into());
            let goes =
                |way: &str| attributes.windows(3).any(|three| three == [word("dir"), Token::Mark('='), word(way)]);
            let is_flag =
                |at: usize| attributes[at] == word("outcome") && attributes[..at].last() != Some(&Token::Mark('='));
            if edges.is_empty() && (0..attributes.len()).any(is_flag) {
                self.outcome = left.first().map(|&node| self.names[node].clone());
            }
            for ((from, to), arrow) in edges {
                if !["->", "<-"].contains(&arrow.as_str()) || goes("none") || goes("both") {
                    let message =
                        format!("The edge {} {arrow} {} has no one direction.", self.names[from], self.names[to]);
                    return Err(refuse(message, "Make it an arrow from cause to effect, or add their common cause."));
                }
                let (cause, effect) = if (arrow == "<-") == goes("back") { (from, to) } else { (to, from) };
                if !self.parents[effect].contains(&cause) {
                    self.parents[effect].push(cause);
                }
            }
        }
        Ok(named)
    }

    /// A node or a group of them. Settings and separators give none.
    fn operand(&mut self, tokens: &mut Tokens, depth: usize) -> Result<Vec<usize>> {
        match tokens.next().ok_or_else(|| malformed("a { is never closed"))? {
            Token::Mark('{') if depth < DEEPEST => self.block(tokens, depth + 1),
            Token::Mark(';' | ',') => Ok(Vec::new()),
            Token::Word(_) if tokens.next_if_eq(&Token::Mark('=')).is_some() => {
                tokens.next();
                Ok(Vec::new())
            }
            Token::Word(word) if word == "subgraph" => {
                if depth >= DEEPEST {
                    return Err(malformed("its subgraphs are nested too deeply"));
                }
                tokens.next_if(|token| matches!(token, Token::Word(_)));
                self.operand(tokens, depth + 1)
            }
            Token::Word(word) if ["graph", "node", "edge"].contains(&word.as_str()) => Ok(Vec::new()),
            Token::Word(name) => Ok(vec![self.node(name)]),
            Token::Mark(mark) => Err(malformed(&format!("a {mark} stands where a name should"))),
            Token::Arrow(arrow) => Err(malformed(&format!("a {arrow} stands where a name should"))),
        }
    }
}

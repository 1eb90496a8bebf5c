//! The nodes and edges that a graph's statements make, each with the attributes that hold for it.
//!
//! As in Graphviz, `node [...]` and `edge [...]` hold for what is made after them, in their own
//! subgraph and those inside it.

use std::{collections::HashMap, iter::Peekable, vec::IntoIter};

use whyso_core::Result;

use super::tokens::{Token, malformed, tokens};

const DEEPEST: usize = 32;

/// A flag, such as DAGitty's `outcome`, has no value.
pub(super) type Attributes = HashMap<String, Option<String>>;

pub(super) struct Edge {
    pub ends: (usize, usize),
    pub arrow: String,
    pub attributes: Attributes,
}

#[derive(Clone, Default)]
struct Scope {
    node: Attributes,
    edge: Attributes,
    members: Vec<usize>,
}

pub(super) struct Statements {
    pub nodes: Vec<(String, Attributes)>,
    pub edges: Vec<Edge>,
    tokens: Peekable<IntoIter<Token>>,
    is_dot: bool,
    /// Whether an edge that is stated twice is one edge.
    is_strict: bool,
    /// The graph and the subgraphs that are open, each with what it has set itself.
    scopes: Vec<Scope>,
    /// The named subgraphs, which may be opened again.
    closed: HashMap<String, Scope>,
}

impl Statements {
    pub fn read(text: &str) -> Result<Self> {
        let mut all = tokens(text)?;
        let brace = all.iter().position(|token| *token == Token::Mark('{')).ok_or_else(|| malformed("it has no {"))?;
        let body = all.split_off(brace + 1);
        let opens_with = |keywords: &[&str]| all.iter().any(|token| token.is_keyword(keywords));
        let mut read = Self {
            nodes: Vec::new(),
            edges: Vec::new(),
            is_dot: opens_with(&["digraph", "graph"]),
            is_strict: opens_with(&["strict"]),
            tokens: body.into_iter().peekable(),
            scopes: Vec::new(),
            closed: HashMap::new(),
        };
        read.block(Scope::default())?;
        match read.tokens.any(|token| matches!(token, Token::Arrow(_))) {
            true => Err(malformed("it has edges after its last }")),
            false => Ok(read),
        }
    }

    fn takes(&mut self, mark: char) -> bool {
        self.tokens.next_if_eq(&Token::Mark(mark)).is_some()
    }

    fn name(&mut self) -> Result<String> {
        match self.tokens.next().ok_or_else(|| malformed("a { is never closed"))? {
            Token::Word(name) | Token::Quoted(name) => Ok(name),
            Token::Mark(mark) => Err(malformed(&format!("a {mark} stands where a name should"))),
            Token::Arrow(arrow) => Err(malformed(&format!("a {arrow} stands where a name should"))),
        }
    }

    /// Those between square brackets, if any come next.
    fn attributes(&mut self) -> Result<Attributes> {
        let mut found = Attributes::new();
        while self.takes('[') {
            while !self.takes(']') {
                if !self.takes(',') && !self.takes(';') {
                    let key = self.name()?;
                    found.insert(key, if self.takes('=') { Some(self.name()?) } else { None });
                }
            }
        }
        Ok(found)
    }

    fn defaults(&self, of: fn(&Scope) -> &Attributes) -> Attributes {
        self.scopes.iter().flat_map(|scope| of(scope).clone()).collect()
    }

    /// Reads up to the closing brace.
    fn block(&mut self, scope: Scope) -> Result<Scope> {
        if self.scopes.len() > DEEPEST {
            return Err(malformed("its subgraphs are nested too deeply"));
        }
        self.scopes.push(scope);
        while !self.takes('}') {
            if !self.takes(';') && !self.takes(',') {
                self.statement()?;
            }
        }
        Ok(self.scopes.pop().unwrap_or_default())
    }

    fn statement(&mut self) -> Result<()> {
        let is_dot = self.is_dot;
        let sets_defaults = |token: &Token| {
            token.is_keyword(&["graph", "node", "edge"])
                && (is_dot || token.name().is_some_and(|name| name == name.to_lowercase()))
        };
        if let Some(keyword) = self.tokens.next_if(sets_defaults) {
            let attributes = self.attributes()?;
            match self.scopes.last_mut() {
                Some(scope) if keyword.is_keyword(&["node"]) => scope.node.extend(attributes),
                Some(scope) if keyword.is_keyword(&["edge"]) => scope.edge.extend(attributes),
                _ => {}
            }
            return Ok(());
        }
        let (mut left, mut edges, mut is_chain) = (self.operand()?, Vec::new(), false);
        while let Some(Token::Arrow(arrow)) = self.tokens.next_if(|token| matches!(token, Token::Arrow(_))) {
            let right = self.operand()?;
            if left.is_empty() || right.is_empty() {
                return Err(malformed(&format!("a {arrow} has no name on one side")));
            }
            let ends = left.iter().flat_map(|&from| right.iter().map(move |&to| (from, to)));
            edges.extend(ends.map(|ends| (ends, arrow.clone())));
            (left, is_chain) = (right, true);
        }
        let own = self.attributes()?;
        left.iter().filter(|_| !is_chain).for_each(|&node| self.nodes[node].1.extend(own.clone()));
        let attributes: Attributes = self.defaults(|scope| &scope.edge).into_iter().chain(own.clone()).collect();
        for (ends, arrow) in edges {
            match self.edges.iter().position(|edge| self.is_strict && edge.ends == ends) {
                Some(at) => self.edges[at].attributes.extend(own.clone()),
                None => self.edges.push(Edge { ends, arrow, attributes: attributes.clone() }),
            }
        }
        Ok(())
    }

    /// A node, a list of them or a subgraph. A setting of the graph gives none.
    fn operand(&mut self) -> Result<Vec<usize>> {
        let is_subgraph = self.tokens.next_if(|token| token.is_keyword(&["subgraph"])).is_some();
        let title = self.tokens.next_if(|token| is_subgraph && token.name().is_some());
        let title = title.as_ref().and_then(Token::name);
        let mut nodes = Vec::new();
        if self.takes('{') {
            let scope = self.block(title.and_then(|title| self.closed.get(title).cloned()).unwrap_or_default())?;
            nodes.clone_from(&scope.members);
            self.closed.extend(title.map(|title| (title.into(), scope)));
        } else if is_subgraph {
            return Err(malformed("a subgraph has no {"));
        } else {
            loop {
                let name = self.name()?;
                if self.takes('=') {
                    self.name()?;
                    break;
                }
                nodes.push(self.node(name));
                // A port says only where on the node an edge is drawn.
                while self.is_dot && self.takes(':') {
                    self.name()?;
                }
                if !(self.is_dot && self.takes(',')) {
                    break;
                }
            }
        }
        if let Some(scope) = self.scopes.last_mut() {
            scope.members.extend(&nodes);
            scope.members.sort_unstable();
            scope.members.dedup();
        }
        Ok(nodes)
    }

    fn node(&mut self, name: String) -> usize {
        self.nodes.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
            self.nodes.push((name, self.defaults(|scope| &scope.node)));
            self.nodes.len() - 1
        })
    }
}

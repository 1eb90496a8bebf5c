//! Writes the API as one TypeScript file.

use std::{any::TypeId, collections::BTreeMap, collections::HashSet, fmt::Write};

use ts_rs::{Config, TS, TypeVisitor};
use whyso_core::Error;

#[derive(Default)]
pub(super) struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    types: BTreeMap<String, String>,
    requests: String,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let declaration = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            let name = T::ident(&self.config);
            let earlier = self.types.insert(name.clone(), declaration.clone());
            assert!(earlier.is_none_or(|earlier| earlier == declaration), "two types are called {name}");
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

impl Declarations {
    /// The TypeScript name of `T`, which is declared along with all that it uses.
    pub(super) fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    pub(super) fn request(&mut self, name: &str, docs: &[&str], args: &[(&str, String)], reply: &str) {
        let fields: Vec<String> = args.iter().map(|(field, kind)| format!("{field}: {kind}")).collect();
        let args =
            if args.is_empty() { "Record<string, never>".into() } else { format!("{{ {} }}", fields.join(", ")) };
        let _ = writeln!(self.requests, "  /**{} */\n  {name}: {{ args: {args}, reply: {reply} }};", docs.concat());
    }
}

/// The text of `ui/src/api/types.ts`.
pub fn typescript() -> String {
    let mut api = Declarations::default();
    api.visit::<Error>();
    super::describe(&mut api);
    let types: Vec<String> = api.types.into_values().collect();
    let text = format!(
        "// Generated from crates/engine/src/api by `npm run types`. Do not edit.\n\nexport interface Api {{\n{}}}\n\n{}\n",
        api.requests,
        types.join("\n\n")
    );
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

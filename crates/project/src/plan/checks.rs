//! The tables of a plan that belong to checks. Each check brings the type of its own.

use std::{
    any::{Any, TypeId},
    collections::BTreeMap,
    fmt::Debug,
    path::Path,
    sync::OnceLock,
};

use dyn_clone::DynClone;
use serde::{Serialize, Serializer, de::DeserializeOwned};
use serde_json::{Value, json};
use toml::de::ValueDeserializer;
use whyso_core::{Error, Metric, Result};
use whyso_tables::{Kind, ReadOptions};

use super::Plan;

static SCHEMAS: OnceLock<Vec<&'static Schema>> = OnceLock::new();

/// A check's table in a plan, and what it tells those who don't know its keys.
pub trait CheckPlan: Any + Debug + DynClone + Send + Sync + erased_serde::Serialize {
    /// Refuses what can be seen to be wrong before any file is opened.
    fn validate(&self, plan: &Plan) -> Result<()>;

    /// Every path, to be rewritten. A key that holds one of `names` means a judge or a language model.
    fn paths_mut(&mut self, _names: &[String]) -> Vec<&mut String> {
        Vec::new()
    }

    /// The URLs of the models that are sent its data as soon as that is read.
    fn model_urls(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Marks as paths the names that are folders beside the plan.
    fn find_folders(&mut self, _beside: &Path) {}

    /// Those of its paths that may name a table of a study's answers.
    fn label_files_mut(&mut self) -> Option<&mut String> {
        None
    }

    /// Puts `file` in place of its own of that kind, and gives the settings for reading it.
    fn put_file(&mut self, _kind: Kind, _file: &str) -> Option<&mut ReadOptions> {
        None
    }

    /// Whether a plan that is written for people has this key even at its default.
    fn always_writes(&self, _key: &str) -> bool {
        false
    }

    /// Where it is an array of tables, what each has by default.
    fn defaults(&self) -> Option<toml::Table> {
        None
    }

    fn narrators(&self) -> &[String] {
        &[]
    }

    /// Whether those of its narrators that are logs make its cases.
    fn grades_logs(&self) -> bool {
        false
    }

    /// By name or by folder.
    fn judges(&self) -> Vec<String> {
        Vec::new()
    }

    /// The methods among whose results a study chooses, the default first.
    fn methods(&self) -> Vec<String> {
        Vec::new()
    }

    /// Every subject that its findings will have, where the plan alone says so.
    fn subjects(&self) -> Option<Vec<String>> {
        None
    }

    /// The key under which it lists its sample by hand, if it does.
    fn listed_by(&self) -> Option<&'static str> {
        None
    }

    /// Whether it may make groups in a plan without `[groups]`.
    fn has_own_groups(&self) -> bool {
        false
    }

    fn is_simulated(&self) -> bool {
        false
    }

    /// What to call its model, if Whyso trains that in place of a product's own.
    fn stand_in(&self) -> Option<&'static str> {
        None
    }

    /// The subjects in which something simpler takes the place of a part of the method.
    fn stand_in_subjects(&self) -> Vec<String> {
        Vec::new()
    }

    /// The models that are known only by their names on the hub.
    fn unhashed_models(&self) -> Vec<String> {
        Vec::new()
    }
}

dyn_clone::clone_trait_object!(CheckPlan);
erased_serde::serialize_trait_object!(CheckPlan);

/// What a plan may say of one check.
pub struct Schema {
    /// The name of its table.
    pub name: &'static str,
    pub metrics: &'static [Metric],
    /// The metrics that describe single cases, and have no finding for a threshold to test.
    pub unsummed: &'static [&'static str],
    /// The names of its findings' conditions, which a threshold's `where` may use.
    pub facets: &'static [&'static str],
    pub table: TableType,
}

/// How to make a table of a type that is not known here.
pub struct TableType {
    id: fn() -> TypeId,
    pub(super) blank: fn() -> Box<dyn CheckPlan>,
    pub(super) from_toml: fn(ValueDeserializer<'_>) -> Result<Box<dyn CheckPlan>, toml::de::Error>,
    pub(super) from_json: fn(Value) -> serde_json::Result<Box<dyn CheckPlan>>,
}

impl TableType {
    pub const fn of<T: CheckPlan + Default + DeserializeOwned>() -> Self {
        Self {
            id: TypeId::of::<T>,
            blank: || Box::new(T::default()),
            from_toml: |table| Ok(Box::new(T::deserialize(table)?)),
            from_json: |table| Ok(Box::new(T::deserialize(table)?)),
        }
    }
}

impl Schema {
    /// Names the checks that plans may hold. Only the first call counts.
    pub fn register(all: Vec<&'static Self>) {
        SCHEMAS.get_or_init(|| all);
    }

    pub(super) fn all() -> &'static [&'static Self] {
        SCHEMAS.get().expect("the checks are registered before a plan is read")
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        Self::all().iter().copied().find(|schema| schema.name == name).ok_or_else(|| {
            let message = format!("This version of Whyso has no check called \"{name}\".");
            Error::not_found(message, "Use a newer Whyso, or choose another check.")
        })
    }

    pub fn summed(&self) -> impl Iterator<Item = &'static Metric> {
        self.metrics.iter().filter(|metric| !self.unsummed.contains(&metric.name))
    }

    pub fn metric(&self, name: &str) -> Result<&'static Metric> {
        self.metrics.iter().find(|metric| metric.name == name).ok_or_else(|| {
            Error::usage(
                format!("The {} check has no metric \"{name}\".", self.name),
                "Clear the sort and the filters.",
            )
        })
    }
}

/// By the check's name. A check runs when its table is present.
#[derive(Clone, Debug, Default)]
pub struct CheckPlans(pub(super) BTreeMap<&'static str, Box<dyn CheckPlan>>);

impl CheckPlans {
    pub fn named(&self, check: &str) -> Option<&dyn CheckPlan> {
        self.0.get(check).map(AsRef::as_ref)
    }

    /// With the checks' names, in the order in which they are registered.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &dyn CheckPlan)> {
        Schema::all().iter().filter_map(|schema| Some((schema.name, self.named(schema.name)?)))
    }

    pub fn tables(&self) -> impl Iterator<Item = &dyn CheckPlan> {
        self.iter().map(|(_, table)| table)
    }

    pub fn tables_mut(&mut self) -> impl Iterator<Item = &mut Box<dyn CheckPlan>> {
        self.0.values_mut()
    }

    pub fn get<T: CheckPlan>(&self) -> Result<&T> {
        let found = self.tables().find_map(|table| (table as &dyn Any).downcast_ref());
        found.ok_or_else(|| Error::internal("the plan lacks the table of a check"))
    }

    /// With just this one.
    pub fn of<T: CheckPlan>(table: T) -> Self {
        let schema = Schema::all().iter().find(|schema| (schema.table.id)() == TypeId::of::<T>());
        Self([(schema.expect("its check is registered").name, Box::new(table) as _)].into())
    }
}

impl Serialize for CheckPlans {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Schema::all().iter().map(|schema| (schema.name, self.0.get(schema.name))))
    }
}

impl PartialEq for CheckPlans {
    fn eq(&self, other: &Self) -> bool {
        json!(self) == json!(other)
    }
}

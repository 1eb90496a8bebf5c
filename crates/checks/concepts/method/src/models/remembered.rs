//! A reader that has read some texts beforehand, so that folds whose pools overlap ask about each text once.

use std::{collections::HashMap, sync::Arc};

use whyso_core::{Cache, Outcome, Progress, Result};
use whyso_learn::linear::Link;

use super::{Reader, Reading};

pub(crate) struct Remembered {
    reader: Arc<dyn Reader>,
    readings: HashMap<String, Outcome<Reading>>,
}

impl Remembered {
    pub fn new(reader: Arc<dyn Reader>, texts: &[&str], cache: &dyn Cache, progress: &dyn Progress) -> Result<Self> {
        let readings = texts.iter().map(|&text| text.into()).zip(reader.read_pool(texts, cache, progress)?).collect();
        Ok(Self { reader, readings })
    }

    fn recall(&self, texts: &[&str]) -> Option<Vec<Outcome<Reading>>> {
        texts.iter().map(|&text| self.readings.get(text).cloned()).collect()
    }
}

impl Reader for Remembered {
    fn identity(&self) -> String {
        self.reader.identity()
    }

    fn link(&self) -> Link {
        self.reader.link()
    }

    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>> {
        self.recall(texts).map_or_else(|| self.reader.read(texts), Ok)
    }

    fn read_pool(&self, texts: &[&str], cache: &dyn Cache, progress: &dyn Progress) -> Result<Vec<Outcome<Reading>>> {
        self.recall(texts).map_or_else(|| self.reader.read_pool(texts, cache, progress), Ok)
    }
}

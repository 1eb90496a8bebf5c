//! What a rater is shown. This is all of a study that leaves the engine: it names no system, judge or case.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Design, Form, Passage, Purpose, Turn};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "StudyScreen")]
pub struct Screen {
    pub wording: String,
    pub context: Vec<Passage>,
    /// One, or two side by side.
    pub texts: Vec<Passage>,
    /// Each option's name and any description. The last is "can't tell".
    pub options: Vec<Passage>,
    /// For practice: the place of the expected option, and why it is.
    pub lesson: Option<(usize, String)>,
}

impl Design {
    pub fn screen(&self, turn: Turn) -> Screen {
        let item = &self.items[turn.item];
        let form = self.form(item.question);
        let options: Vec<Passage> =
            form.options().into_iter().map(|option| Passage { label: option.name, text: option.description }).collect();
        let mut texts: Vec<String> = item.sides.iter().map(|side| side.text.clone()).collect();
        let (mut context, mut lesson) = (item.context.clone(), None);
        match turn.purpose {
            Purpose::Rating if turn.flipped => texts.reverse(),
            Purpose::Rating => {}
            Purpose::Practice => {
                let example = &item.question.example;
                context = example.context.iter().map(|&(label, text)| Passage::new(label, text)).collect();
                texts = example.texts.iter().map(|&text| text.into()).collect();
                if texts.is_empty() {
                    texts.push(format!("(A reply whose main aim is this: {}. {})", options[0].label, options[0].text));
                }
                lesson = Some((example.class, example.why.into()));
            }
            Purpose::Attention(place) => {
                texts.fill(format!("This is an attention check. Please choose “{}”.", options[place].label))
            }
        }
        let labels = if let Form::Pair { .. } = form { ["A", "B"] } else { [item.question.text_label; 2] };
        let texts = labels.into_iter().zip(texts).map(|(label, text)| Passage::new(label, text)).collect();
        Screen { wording: item.question.wording.into(), context, texts, options, lesson }
    }

    /// The answer that the option at `place` stands for. `None` if there is no such option.
    pub fn answer(&self, turn: Turn, place: usize) -> Option<&str> {
        self.form(self.items[turn.item].question).answer_at(place, turn.flipped)
    }
}

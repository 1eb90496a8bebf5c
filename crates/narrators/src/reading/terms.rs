//! The meanings that a word or phrase can have, and the English that has them in any catalogue.

use crate::vocabulary::LabelId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Term {
    /// `head` marks a form that is a noun by itself, as "comedies" is and "comedy" is not.
    Label {
        id: LabelId,
        head: bool,
    },
    Blend([LabelId; 2]),
    Attribute(usize),
    /// "Films", "items".
    Noun,
    Number(f64),
    Currency,
    /// A decade or a century: its first year and its length.
    Period(i32, i32),
    Part(Part),
    Older,
    Recent,
    Bound(Bound),
    /// "Or later", after its number.
    Upwards,
    Downwards,
    Around,
    Between,
    To,
    And,
    Or,
    Comma,
    /// Opens a further condition: "dramas *with* romance".
    With,
    /// "From", "released": it ties a period to what it dates.
    Dated,
    Not,
    /// Denies the next word alone.
    Non,
    /// "One", "multiple": the least and the most.
    Count(usize, usize),
    Hedge,
    Filler,
    /// Talk of the data, not of the items.
    Jargon,
    Unknown,
}

impl Term {
    pub fn is_label(self) -> bool {
        matches!(self, Self::Label { .. } | Self::Blend(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Early,
    Mid,
    Late,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bound {
    Under,
    AtMost,
    Over,
    AtLeast,
}

/// Words that keep their meaning even where a label is spelt alike. Phrases are parted by `|`.
pub(super) const GRAMMAR: &[(Term, &str)] = &[
    (Term::And, "and|plus|as well as|along with|but also"),
    (Term::Or, "or|/|nor|and/or"),
    (Term::Comma, ","),
    (Term::To, "to|through|thru"),
    (Term::With, "with|featuring|having|containing|about|by|but|that|which|tagged|labelled|labeled"),
    (Term::Dated, "from|in|of|during|released|made|published|produced|dating|spanning"),
    (Term::Not, "not|no|without|except|excluding|other than|rather than|instead of|neither|never|arent|isnt"),
    (Term::Not, "dont|didnt|havent|outside|anything but|everything but|apart from|lacking"),
    (Term::Non, "non"),
    (Term::Part(Part::Early), "early|first half of"),
    (Term::Part(Part::Mid), "mid|middle"),
    (Term::Part(Part::Late), "late|second half of"),
    (Term::Between, "between"),
    (Term::Around, "around|circa|roughly|approximately"),
    (Term::Bound(Bound::Under), "before|pre|prior to|under|below|less than|fewer than|lower than|earlier than"),
    (Term::Bound(Bound::Under), "older than|shorter than|cheaper than"),
    (Term::Bound(Bound::AtMost), "until|till|up to|up until|at most|no more than|no later than"),
    (Term::Bound(Bound::Over), "after|post|over|above|more than|greater than|higher than|later than|newer than"),
    (Term::Bound(Bound::Over), "longer than"),
    (Term::Bound(Bound::AtLeast), "since|at least|no less than|no earlier than"),
    (Term::Upwards, "or later|and later|or newer|or more|or higher|and up|onwards|onward|and beyond"),
    (Term::Upwards, "to today|to now|to the present"),
    (Term::Downwards, "or earlier|and earlier|or older|or less|or fewer|or lower"),
    (Term::Filler, "the|a|an"),
];

/// Words that give way to a label or an attribute of the same name.
pub(super) const COMMON: &[(Term, &str)] = &[
    (Term::Noun, "film|films|movie|movies|title|titles|item|items|pictures|flicks|features|ones|stories|tales"),
    (Term::Noun, "releases|cinema|content|products|things|those|works|shows"),
    (Term::Older, "old|older|classic|classics|vintage|retro|oldies"),
    (Term::Recent, "recent|new|newer|modern|contemporary|latest|more recent"),
    (Term::Period(1920, 10), "twenties"),
    (Term::Period(1930, 10), "thirties"),
    (Term::Period(1940, 10), "forties"),
    (Term::Period(1950, 10), "fifties"),
    (Term::Period(1960, 10), "sixties"),
    (Term::Period(1970, 10), "seventies"),
    (Term::Period(1980, 10), "eighties"),
    (Term::Period(1990, 10), "nineties"),
    (Term::Period(2000, 10), "noughties|aughts"),
    (Term::Period(1800, 100), "19th century|nineteenth century"),
    (Term::Period(1900, 100), "20th century|twentieth century|last century"),
    (Term::Period(2000, 100), "21st century|twenty-first century|this century"),
    (Term::Count(1, 1), "one|single"),
    (Term::Count(2, 2), "two"),
    (Term::Count(3, 3), "three"),
    (Term::Count(2, usize::MAX), "multiple|several|many|mixed|various|diverse|varied"),
    (Term::Hedge, "mostly|mainly|primarily|predominantly|largely|often|usually|typically|generally|sometimes"),
    (Term::Hedge, "maybe|perhaps|possibly|probably|likely|somewhat|seemingly|kind of|sort of|etc"),
    (Term::Filler, "some|lots of|lot of|plenty of|a few|mix of|both|either|also|all|only|other|similar|such|these"),
    (Term::Filler, "is|are|were|was|have|has|for|great|good|not only|not just|themed|themes|elements|style"),
    (Term::Filler, "decade|decades|era|year|years|genre|genres|category|categories"),
    (Term::Currency, "$|dollars|euros|pounds"),
    (Term::Filler, "watch|watched|watching|like|liked|enjoy|enjoyed|seen|highly"),
    (Term::Jargon, "data|dataset|metadata|attribute|attributes|interaction|interactions|record|records|entries"),
    (Term::Jargon, "cfx|counterfactual|counterfactuals|missing|nan|null|unknown|unspecified|listed|json|id|ids"),
    (Term::Jargon, "pattern|patterns|combination|combinations|distribution|values|subset|algorithm|embedding"),
];

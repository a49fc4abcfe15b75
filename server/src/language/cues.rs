//! The words that show what a sentence is doing.

use std::sync::LazyLock;

use super::lexicon::{Lexicon, Lists, fold, is_ideograph, lists};

lists! {
    /// A list of the part `[[sentences]]`.
    Cue {
        /// The modal verb that hardly occurs outside specifications and contracts.
        Shall = "shall",
        Obligation = "obligation",
        /// Can, will, allows: common in requirements, and everywhere else.
        Ability = "ability",
        /// A system or its user.
        Subject = "subject",
        /// The reader is spoken to, as in a guide.
        Reader = "reader",
        /// The words of licences and of a project's governance.
        Legal = "legal prose",
        /// The words of installation notes.
        Setup = "setup",
        /// The document speaks of itself.
        Meta = "meta",
        /// Words with which a paragraph introduces what follows.
        Signpost = "signpost",
        StoryRole = "story role",
        StoryWish = "story wish",
        StoryBenefit = "story benefit",
        /// The first word of a test scenario.
        Given = "given",
        /// The first word of a condition.
        When = "when",
        /// A word that carries a sentence on.
        Conjunction = "conjunction",
        /// Right after an id, it shows that the sentence is about that requirement.
        Remark = "remark",
        /// By itself, it says that there is nothing to say.
        Placeholder = "placeholder",
        /// It says the same even with a reason after it.
        Disclaimer = "disclaimer",
        /// By itself, it stands for something that is still to be written.
        Pending = "pending",
        Abbreviation = "abbreviation",
        /// Listed only so that it is not taken for a shorter entry.
        Plain = "plain",
    }
}

/// The key words of RFC 2119, which count in capitals only.
const KEY_WORDS: [&str; 7] = ["MUST", "SHALL", "SHOULD", "MAY", "REQUIRED", "RECOMMENDED", "OPTIONAL"];

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::new("sentences", Cue::bit_of));

#[derive(Clone, Copy, Debug, Default)]
pub struct Cues {
    anywhere: u32,
    first: u32,
    last: u32,
    /// The first phrase is the only one.
    alone: bool,
    /// Two ideographs count as one word.
    pub words: u32,
    /// How many key words of RFC 2119 it has.
    pub key_words: u32,
}

impl Cues {
    pub fn of(sentence: &str) -> Self {
        let folded = fold(sentence);
        let mut phrases = LEXICON.phrases(&folded).map(|(_, lists)| lists as u32).peekable();
        let first = phrases.next().unwrap_or(0);
        let alone = phrases.peek().is_none();
        let (anywhere, last) = phrases.fold((first, first), |(all, _), lists| (all | lists, lists));
        // An address points elsewhere, but the name of a protocol does not.
        let anywhere = anywhere | u32::from(sentence.contains("://")) << Cue::Signpost as u32;
        let halves = |word: &str| if word.starts_with(is_ideograph) { 1 } else { 2 };
        let words = folded.split_ascii_whitespace().map(halves).sum::<u32>().div_ceil(2);
        let shouted = !sentence.bytes().any(|byte| byte.is_ascii_lowercase());
        let key_words = sentence
            .as_bytes()
            .split(|byte| !byte.is_ascii_alphabetic())
            .filter(|word| !shouted && KEY_WORDS.iter().any(|key| key.as_bytes() == *word));
        Self { anywhere, first, last, alone, words, key_words: key_words.count() as u32 }
    }

    pub fn has(self, cue: Cue) -> bool {
        self.anywhere & 1 << cue as u32 != 0
    }

    pub fn opens_with(self, cue: Cue) -> bool {
        self.first & 1 << cue as u32 != 0
    }

    pub fn ends_in_modal(self) -> bool {
        [Cue::Shall, Cue::Obligation, Cue::Ability].into_iter().any(|cue| self.last & 1 << cue as u32 != 0)
    }

    pub fn is_placeholder(self) -> bool {
        self.alone && self.opens_with(Cue::Placeholder)
            || self.opens_with(Cue::Disclaimer) && !self.obliges()
            || self.is_pending()
    }

    pub fn is_pending(self) -> bool {
        self.alone && self.opens_with(Cue::Pending)
    }

    pub fn obliges(self) -> bool {
        self.has(Cue::Shall) || self.has(Cue::Obligation) || self.key_words > 0
    }

    /// It obliges something other than the reader, a licensee or the document itself.
    pub fn binds(self) -> bool {
        self.obliges() && !self.has(Cue::Reader) && !self.has(Cue::Legal) && !self.has(Cue::Meta)
    }

    /// It binds in the way that specifications do and other writing seldom does.
    pub fn specifies(self) -> bool {
        self.binds() && (self.has(Cue::Shall) || self.has(Cue::Subject) || self.key_words > 0)
    }

    /// `Users can …`: a requirement in a specification, a description elsewhere.
    pub fn enables(self) -> bool {
        self.has(Cue::Subject) && self.has(Cue::Ability) && self.words > 3
    }

    pub fn is_story(self) -> bool {
        self.has(Cue::StoryWish) && self.has(Cue::StoryRole)
    }
}

/// Whether a full stop after this word leaves the sentence open.
pub fn is_abbreviation(word: &str) -> bool {
    const ABBREVIATION: Lists = 1 << Cue::Abbreviation as u32;
    LEXICON.phrases(&fold(word)).last().is_some_and(|(_, lists)| lists & ABBREVIATION != 0)
}

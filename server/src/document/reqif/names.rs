//! What the names of types, attributes and enumeration values say.

use reqlens_runtime::Class;

use crate::document::Options;
use crate::language::{Term, Title, fold};

/// A longer name is prose.
const LONGEST_NAME: usize = 120;

/// Why an object is no requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    Heading,
    Information,
    Figure,
    Table,
    Placeholder,
    OtherType,
    Deleted,
    NoText,
    NoTextAttribute,
}

/// What a type or a value says that an object is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Nature {
    Requirement,
    Not(Skip),
    #[default]
    Unknown,
}

const HEADINGS: &str = "heading, headline, header, section, chapter, title, folder, uberschrift, kapitel, ordner, \
    abschnitt, titel, titre, chapitre, titulo, encabezado, capitulo, baslik, 标 题";
const NATURES: [(Skip, &str); 6] = [
    (Skip::Heading, HEADINGS),
    (
        Skip::Information,
        "information, info, informative, informational, text, free text, prose, note, comment, remark, \
        description, explanation, definition, term, glossary term, example, justification, rationale, \
        non requirement, no requirement, not a requirement, non req, hinweis, anmerkung, kommentar, \
        beschreibung, erlauterung, beispiel, keine anforderung, remarque, commentaire, nota, informacion, \
        informacao, bilgi, aciklama, 说 明, 备 注",
    ),
    (
        Skip::Figure,
        "figure, picture, image, diagram, drawing, plan, abbildung, bild, diagramm, figura, sekil",
    ),
    (Skip::Table, "table, table row, table cell, cell, tabelle, tableau, tabla, tabela, tablo"),
    (Skip::Placeholder, "placeholder, proxy, platzhalter"),
    (
        Skip::OtherType,
        "actor, state, event, issue, document, test, test case, test step, task, defect, bug, risk, hazard, \
        change request, stakeholder, akteur, zustand, ereignis, dokument, testfall, offener punkt",
    ),
];

/// Each from the likeliest to the least.
const TEXTS: &str = "reqif text, object text, objecttext, plain text, requirement text, text, statement, \
    reqif description, description, rich text, primary text, body, content";
const IDS: &str = "reqif foreign id, ie puid, puid, requirement id, req id, object id, object identifier, id, \
    uid, foreign id, absolute number";
const CHAPTERS: &str =
    "reqif chapter name, reqif chapter, object heading, objectheading, chapter name, heading";
const TITLES: &str = "reqif name, title, name, titel, summary";
const OBLIGATIONS: &str = "legal obligation, obligation, verbindlichkeit";
const BINDING: &str = "mandatory, optional, shall, must, should, muss, soll";

/// Words that say nothing in the name of a type, or of an attribute that holds a type.
const TYPE_FILLERS: [&str; 8] = ["type", "typ", "object", "spec", "item", "artifact", "work", "objekt"];
const FIELD_FILLERS: [&str; 9] =
    ["reqif", "ie", "object", "objekt", "enum", "item", "artifact", "work", "foreign"];

/// A name as folded words, whether it is written `MO_NON_FUNC_REQ`, `HeadlineType` or `Requirement type`.
pub struct Name(String);

impl Name {
    pub fn new(written: &str) -> Self {
        let mut spaced = String::new();
        for letter in written.chars().take(LONGEST_NAME) {
            if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
                spaced.push(' ');
            }
            spaced.push(if letter == '_' { ' ' } else { letter });
        }
        let folded = fold(&spaced.replace("Req IF", "ReqIF"));
        let words = folded.split_whitespace().map(|word| match word {
            "func" => "functional",
            "nonfunc" => "nonfunctional",
            "txt" => "text",
            word => word,
        });
        Self(words.collect::<Vec<_>>().join(" "))
    }

    /// The name of a type or of a value, without a vocabulary's prefix (`IREB:`) or an aside in parentheses.
    pub fn of_sort(written: &str) -> Self {
        let main = written.split_once('(').map_or(written, |(main, _)| main);
        Self::new(main.rsplit(':').next().unwrap_or(main)).without(&TYPE_FILLERS)
    }

    pub fn nature(&self) -> Nature {
        let title = Title::of(&self.0);
        if let Some((skip, _)) = NATURES.iter().find(|(_, names)| rank(names, &self.0).is_some()) {
            Nature::Not(*skip)
        } else if matches!(self.last_word(), "heading" | "headline") {
            Nature::Not(Skip::Heading)
        } else if [Term::Requirement, Term::Story, Term::Feature, Term::Rule]
            .iter()
            .any(|term| title.has(*term))
            || title.class().is_some()
        {
            Nature::Requirement
        } else {
            Nature::Unknown
        }
    }

    pub fn class(&self, options: &Options) -> Option<Class> {
        let named = options.class_named(&self.0).filter(|class| class.subtype.is_none());
        named.or_else(|| Title::of(&self.0).class())
    }

    /// How likely it is to name the text: the lower, the likelier.
    pub fn text_rank(&self) -> Option<usize> {
        // `FUNC-REQ-TXT`, and the identifiers that DOORS gives: `…_OBJECTTEXT`.
        let ends_so = self.last_word() == "objecttext" || self.0.ends_with("req text");
        let is_listed = || ends_so || Title::of(&self.0).is(Term::Description) && self.title_rank().is_none();
        rank(TEXTS, &self.0).or_else(|| is_listed().then_some(TEXTS.len()))
    }

    pub fn id_rank(&self) -> Option<usize> {
        rank(IDS, &self.0).or_else(|| matches!(&*self.0, "identifier" | "kennung").then_some(IDS.len()))
    }

    pub fn title_rank(&self) -> Option<usize> {
        rank(TITLES, &self.0)
    }

    pub fn is_chapter(&self) -> bool {
        rank(CHAPTERS, &self.0).is_some() || self.last_word() == "objectheading"
    }

    pub fn is_deletion(&self) -> bool {
        self.0 == "reqif foreign deleted"
    }

    pub fn is_obligation(&self) -> bool {
        rank(OBLIGATIONS, &self.0).is_some()
    }

    /// What a value of an obligation attribute says.
    pub fn binding(&self) -> Nature {
        match self.0.split(' ').next() {
            Some(first) if rank(BINDING, first).is_some() => Nature::Requirement,
            _ if self.0 == "not applicable" => Nature::Not(Skip::Information),
            _ => Nature::Unknown,
        }
    }

    /// `Requirement Type` and `Kategorie` do; `Test Type` does not.
    pub fn sorts_objects(&self) -> bool {
        let name = self.without(&FIELD_FILLERS).0;
        let title = Title::of(&name);
        matches!(&*name, "objekttyp" | "objektart" | "anforderungstyp" | "anforderungsart")
            || title.is_about(Term::Type) && !title.has(Term::Field)
    }

    /// The tool's own bookkeeping, or a field beside the text.
    pub fn is_no_text(&self) -> bool {
        self.0.starts_with("reqif ") || Title::of(&self.0).is(Term::Field)
    }

    fn without(&self, fillers: &[&str]) -> Self {
        Self(self.0.split(' ').filter(|word| !fillers.contains(word)).collect::<Vec<_>>().join(" "))
    }

    fn last_word(&self) -> &str {
        self.0.rsplit(' ').next().unwrap_or_default()
    }
}

fn rank(list: &str, name: &str) -> Option<usize> {
    list.split(", ").position(|listed| listed == name)
}

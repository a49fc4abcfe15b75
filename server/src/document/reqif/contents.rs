//! All that is kept of a file: read in one pass, and patched when one object changes.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::fields::Context;
use super::object::Object;
use super::roles::Roles;
use super::schema::Schema;
use super::write::OWN_ID_PREFIX;
use super::xml::{Cursor, Element, Parsed, admit_up_to, broken, check_characters, shortened};
use crate::document::{Change, Options};

/// A run of text costs more to keep than its shortest spelling, so their number has a limit of its own.
const MOST_RUNS: usize = 32_000_000;
/// About as many as fit in the limit on size, if each has a type and one short sentence.
const MOST_OBJECTS: usize = 1_500_000;

pub struct Contents {
    pub schema: Schema,
    pub roles: Roles,
    /// In the order of the source.
    pub entries: Vec<Entry>,
    /// In reading order: the hierarchies, and then the objects that are in none.
    pub outline: Vec<Node>,
    pub specifications: usize,
    /// Something after the objects refers to the `reqlens.*` definitions, so they must stay.
    pub pinned: bool,
    /// Against the schema's order, definitions follow the objects, and move with each edit.
    defined_late: bool,
}

#[derive(Default)]
pub struct Node {
    pub entry: Option<usize>,
    /// 0 is a specification, or stands for none.
    pub depth: usize,
    pub in_table: bool,
    /// An earlier node has the same object.
    pub is_repeat: bool,
}

struct Scan<'a> {
    source: &'a str,
    options: &'a Options,
    schema: Schema,
    roles: Option<Roles>,
    entries: Vec<Entry>,
    runs: usize,
    nodes: Vec<(Node, Option<Cow<'a, str>>)>,
    defined_late: bool,
}

impl Contents {
    pub fn read(source: &str, options: &Options) -> Parsed<Self> {
        check_characters(source, 0..source.len())?;
        let mut cursor = Cursor::new(source, 0..source.len(), 0);
        let Some(root) = cursor.root()? else { return broken(0, "the file holds no XML element") };
        if root.name != "REQ-IF" {
            return broken(
                root.tag.start,
                shortened(&format!("not ReqIF: the root is `{}`, not `REQ-IF`", root.name)),
            );
        }
        let mut scan = Scan {
            source,
            options,
            schema: Schema::default(),
            roles: None,
            entries: Vec::new(),
            runs: 0,
            nodes: Vec::new(),
            defined_late: false,
        };
        cursor.children(&root, |cursor, core| {
            cursor.children(&core, |cursor, content| {
                if (core.name, content.name) == ("CORE-CONTENT", "REQ-IF-CONTENT") {
                    scan.schema.content =
                        cursor.children(&content, |cursor, part| scan.part(cursor, &part))?;
                }
                Ok(())
            })?;
            Ok(())
        })?;
        match cursor.root()? {
            Some(second) => broken(second.tag.start, "a second root element"),
            None => scan.finish(),
        }
    }

    /// Reads again the one object that has changed, and returns its index.
    /// `None`, with nothing altered, if the whole file must be read.
    pub fn patch(&mut self, source: &str, change: &Change, options: &Options) -> Option<usize> {
        let (changed, growth) = (&change.old, change.growth());
        let index = self.entry_at(changed.start).filter(|_| !self.defined_late)?;
        let old = &self.entries[index];
        if changed.start <= old.span.start || changed.end >= old.span.end {
            return None;
        }
        let span = old.span.start..old.span.end.checked_add_signed(growth)?;
        check_characters(source, span.clone()).ok()?;
        let context = Context { source, schema: &self.schema, roles: &self.roles, options };
        let new = Entry::new(&Object::at(source, span).ok()?, context).ok()?;
        if new.identifier != old.identifier {
            return None;
        }
        self.entries[index] = new;
        for Entry { span, .. } in &mut self.entries[index + 1..] {
            *span = span.start.wrapping_add_signed(growth)..span.end.wrapping_add_signed(growth);
        }
        Some(index)
    }

    pub fn entry_at(&self, offset: usize) -> Option<usize> {
        let index = self.entries.partition_point(|entry| entry.span.end <= offset);
        self.entries.get(index).filter(|entry| entry.span.contains(&offset)).map(|_| index)
    }
}

impl<'a> Scan<'a> {
    fn part(&mut self, cursor: &mut Cursor<'a>, part: &Element) -> Parsed<()> {
        self.defined_late |= self.roles.is_some() && matches!(part.name, "DATATYPES" | "SPEC-TYPES");
        match part.name {
            "DATATYPES" => self.schema.read_datatypes(cursor, part),
            "SPEC-TYPES" => self.schema.read_types(cursor, part),
            "SPEC-OBJECTS" | "SPECIFICATIONS" => {
                cursor.children(part, |cursor, child| match child.name {
                    "SPEC-OBJECT" => self.add(&Object::read(cursor, child)?),
                    "SPECIFICATION" => self.branch(cursor, &child, 0),
                    _ => Ok(()),
                })?;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn add(&mut self, object: &Object) -> Parsed<()> {
        let start = object.element.span.start;
        admit_up_to(MOST_OBJECTS, self.entries.len() + 1, "objects", start)?;
        let roles = self.roles.get_or_insert_with(|| Roles::new(&self.schema, self.options));
        // Roles from before a late definition do not cover it. Such objects are read again in the end.
        let (no_schema, no_roles) = Default::default();
        let (schema, roles) =
            if self.defined_late { (&no_schema, &no_roles) } else { (&self.schema, &*roles) };
        let entry =
            Entry::new(object, Context { source: self.source, schema, roles, options: self.options })?;
        self.runs += entry.text.as_ref().map_or(0, |text| text.pieces.len());
        admit_up_to(MOST_RUNS, self.runs, "runs of text", start)?;
        self.entries.push(entry);
        Ok(())
    }

    /// The cursor's limit on nesting bounds the recursion.
    fn branch(&mut self, cursor: &mut Cursor<'a>, head: &Element, depth: usize) -> Parsed<()> {
        let index = self.nodes.len();
        admit_up_to(MOST_OBJECTS, index + 1, "places in the hierarchy", head.tag.start)?;
        self.nodes
            .push((Node { depth, in_table: head.is_set("IS-TABLE-INTERNAL"), ..Node::default() }, None));
        cursor.children(head, |cursor, child| {
            match child.name {
                "OBJECT" => self.nodes[index].1 = Some(cursor.target(&child)?),
                "CHILDREN" => {
                    cursor.children(&child, |cursor, node| self.branch(cursor, &node, depth + 1))?;
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(())
    }

    fn finish(mut self) -> Parsed<Contents> {
        let defined_late = std::mem::take(&mut self.defined_late);
        if defined_late {
            (self.roles, self.runs) = (None, 0);
            for entry in std::mem::take(&mut self.entries) {
                self.add(&Object::at(self.source, entry.span)?)?;
            }
        }
        let Self { source, options, schema, roles, mut entries, nodes, .. } = self;
        entries.shrink_to_fit();
        let by_identifier: FxHashMap<&str, usize> =
            entries.iter().enumerate().rev().map(|(index, entry)| (&*entry.identifier, index)).collect();
        let resolved = nodes.into_iter().map(|(node, target)| Node {
            entry: target.and_then(|target| by_identifier.get(&*target).copied()),
            ..node
        });
        let mut outline: Vec<Node> = resolved.collect();
        let specifications = outline.iter().filter(|node| node.depth == 0).count();
        let mut placed = vec![false; entries.len()];
        for node in &mut outline {
            node.is_repeat = node.entry.is_some_and(|index| std::mem::replace(&mut placed[index], true));
        }
        let unplaced = (0..entries.len()).filter(|index| !placed[*index]);
        outline.extend(unplaced.map(|index| Node { entry: Some(index), ..Node::default() }));
        outline.shrink_to_fit();
        let after_objects = &source[entries.last().map_or(source.len(), |last| last.span.end)..];
        Ok(Contents {
            roles: roles.unwrap_or_else(|| Roles::new(&schema, options)),
            pinned: after_objects.contains(&format!(">{OWN_ID_PREFIX}")) && !defined_late,
            schema,
            entries,
            outline,
            specifications,
            defined_late,
        })
    }
}

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};

use super::Located;
use crate::cli::printable;
use crate::document::Span;
use crate::review::Severity;

/// Bytes of its line shown on each side of a finding. A ReqIF file may be one line of many megabytes.
const CONTEXT: usize = 200;
/// Bytes shown of the finding itself.
const LONGEST: usize = 1000;

pub fn write(out: &mut dyn Write, findings: &[Located]) -> io::Result<()> {
    let renderer = if AutoStream::choice(&io::stdout()) == ColorChoice::Never {
        Renderer::plain()
    } else {
        Renderer::styled()
    };
    for located in findings {
        let finding = &located.finding;
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info | Severity::Hint => Level::INFO.with_name(finding.severity.name()),
        };
        let mut group = Group::with_title(
            level.primary_title(printable(&located.message_with_id())).id(finding.rule.name),
        );
        group = with_excerpt(group, located, &finding.span, AnnotationKind::Primary, None);
        group = match &finding.related {
            None => group,
            Some(related) if related.document.is_none() => {
                with_excerpt(group, located, &related.span, AnnotationKind::Context, Some(related.message))
            }
            Some(related) => {
                let (name, region) = located.other_place(related);
                group.element(Origin::path(printable(&name)).line(region.line).char_column(region.column))
            }
        };
        writeln!(out, "{}\n", renderer.render(&[group]))?;
    }
    Ok(())
}

fn with_excerpt<'a>(
    group: Group<'a>,
    located: &'a Located,
    span: &Span,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Group<'a> {
    let (text, name, region) =
        (located.document.part.text.as_str(), printable(&located.document.name()), located.region(span));
    let span = span.start..text.floor_char_boundary(span.end.min(span.start + LONGEST));
    let from = text.floor_char_boundary(span.start.saturating_sub(CONTEXT));
    let to = text.floor_char_boundary(span.end + CONTEXT);
    let start =
        span.start - text[from..span.start].rsplit(['\n', '\r', '\u{feff}']).next().map_or(0, str::len);
    let end = text[span.end..to].find(['\n', '\r']).map_or(to, |at| span.end + at);
    let snippet = Snippet::source(&text[start..end])
        .line_start(region.line)
        .annotation(kind.span(span.start - start..span.end - start).label(label));
    // An excerpt that starts within its line would give a wrong column.
    if text[start..span.start].chars().count() + 1 == region.column {
        group.element(snippet.path(name))
    } else {
        group.element(Origin::path(name).line(region.line).char_column(region.column)).element(snippet)
    }
}

"""Specifications of any size, made from real sentences."""

from collections.abc import Iterator
from html import escape

PER_SECTION = 25
STAMP = 'LAST-CHANGE="2024-01-01T00:00:00Z"'


def distinct(texts: list[str], count: int) -> Iterator[tuple[int, str]]:
    """A text that comes round again is altered, so that no cache can answer for it."""
    for number in range(count):
        lap, text = number // len(texts), texts[number % len(texts)]
        yield number + 1, f"{text} See annex {lap}." if lap else text


def markdown(texts: list[str], count: int) -> str:
    lines = ["# Software requirements specification"]
    for number, text in distinct(texts, count):
        if number % PER_SECTION == 1:
            lines.append(f"\n## Requirements, part {number // PER_SECTION + 1}\n")
        lines.append(f"- **REQ-{number}** {escape(text, quote=False)}")
    return "\n".join(lines) + "\n"


def one_list(texts: list[str], count: int) -> str:
    """Markdown without a heading."""
    return "".join(f"- **REQ-{number}** {escape(text, quote=False)}\n" for number, text in distinct(texts, count))


def one_table(texts: list[str], count: int) -> str:
    cells = ((number, escape(text, quote=False).replace("|", "/")) for number, text in distinct(texts, count))
    return "| ID | Requirement |\n|---|---|\n" + "".join(f"| REQ-{number} | {text} |\n" for number, text in cells)


def reqif(texts: list[str], count: int) -> str:
    objects = "\n".join(
        f'<SPEC-OBJECT IDENTIFIER="REQ-{number}" {STAMP}><TYPE><SPEC-OBJECT-TYPE-REF>type</SPEC-OBJECT-TYPE-REF></TYPE>'
        f'<VALUES><ATTRIBUTE-VALUE-STRING THE-VALUE="{escape(text)}"><DEFINITION>'
        "<ATTRIBUTE-DEFINITION-STRING-REF>text</ATTRIBUTE-DEFINITION-STRING-REF>"
        "</DEFINITION></ATTRIBUTE-VALUE-STRING></VALUES></SPEC-OBJECT>"
        for number, text in distinct(texts, count)
    )
    return (
        '<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd"><CORE-CONTENT><REQ-IF-CONTENT>\n'
        f'<DATATYPES><DATATYPE-DEFINITION-STRING IDENTIFIER="string" {STAMP} MAX-LENGTH="9999"/></DATATYPES>\n'
        f'<SPEC-TYPES><SPEC-OBJECT-TYPE IDENTIFIER="type" {STAMP} LONG-NAME="Requirement"><SPEC-ATTRIBUTES>\n'
        f'<ATTRIBUTE-DEFINITION-STRING IDENTIFIER="text" {STAMP} LONG-NAME="ReqIF.Text"><TYPE>\n'
        "<DATATYPE-DEFINITION-STRING-REF>string</DATATYPE-DEFINITION-STRING-REF></TYPE></ATTRIBUTE-DEFINITION-STRING>\n"
        f"</SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE></SPEC-TYPES><SPEC-OBJECTS>\n{objects}\n"
        "</SPEC-OBJECTS></REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>\n"
    )

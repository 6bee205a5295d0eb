"""A document as BBCode, with only the tags that nearly all forums have."""

import re
from collections.abc import Iterable, Iterator

from civtools.output.document import (
    Block,
    Details,
    Document,
    Fields,
    Headline,
    List,
    Notice,
    Paragraph,
    Preformatted,
    Section,
    Table,
    Text,
    plain_text,
)
from civtools.output.text import render_text

_CODE_WIDTH = 100
# Forums share no escape syntax, so an empty element breaks up tags, mentions and links.
_MARKUP = re.compile(r"(?i)\[(?= */? *[a-z*])|@(?=\S)|:(?=//)|www(?=\.)")
_END_OF_CODE = re.compile(r"(?i)\[(?= */? *code)")


def render_bbcode(document: Document) -> str:
    """Return a document as BBCode."""
    return "\n\n".join(filter(None, _blocks(document))) + "\n"


def _blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Headline():
                yield f"[b]{_inline(block.text)}[/b]"
            case Paragraph() | Notice():
                yield _inline(block.text)
            case Fields():
                yield "\n".join(
                    f"[b]{_inline(name)}[/b] {_inline(text)}" for name, text in block.rows
                )
            case Table() | Preformatted():
                # Many forums have no tables. In a code block, only a zero-width space can escape.
                text = _END_OF_CODE.sub("[\u200b", render_text([block], _CODE_WIDTH))
                yield text and f"[code]\n{text}\n[/code]"
            case List():
                items = ["\n".join(map(_inline, (item.text, *item.lines))) for item in block]
                opening = "[list=1]" if block.is_numbered else "[list]"
                yield "\n[*]".join([opening, *items]) + "\n[/list]" if items else ""
            case Section():
                yield f"[b]{_inline(block.title)}[/b]"
                yield from _blocks(block.blocks)
            case Details():
                content = render_bbcode(block.blocks)
                yield f"[b]{_inline(block.title)}[/b]\n[spoiler]\n{content}[/spoiler]"


def _inline(text: Text) -> str:
    return _MARKUP.sub(r"\g<0>[i][/i]", plain_text(text))

"""The controls that play a story on the map."""

from collections.abc import Sequence

from civtools.common.wording import printable
from civtools.web.panels import blocks
from civtools.web.protocol_addresses import PastWarAddress, ReplayAddress
from civtools.web.protocol_blocks import Block, SliderBlock


def story_controls(
    story: str, here: ReplayAddress | PastWarAddress, titles: Sequence[str]
) -> list[Block]:
    """Tell a story, with Play, Before and After, and Copy. The first of the `titles` is Before."""
    step, last = here["step"], len(titles) - 1

    def at(other_step: int) -> ReplayAddress | PastWarAddress:
        address = here.copy()
        address["step"] = min(max(other_step, 0), last)
        return address

    side = {0: "Before", last: "After"}.get(step, "")
    slider: SliderBlock = {
        "type": "slider",
        "text": "Step",
        "param": "step",
        "value": step,
        "options": list(map(printable, titles)),
    }
    return [
        blocks.text(story, "story"),
        blocks.row(
            blocks.switch({"Before": at(0), "After": at(last)}, side),
            blocks.button("◀ Back", at(step - 1)),
            blocks.button("Next ▶", at(step + 1)),
            {"type": "copy", "text": "Copy", "content": printable(story)},
        ),
        slider,
    ]

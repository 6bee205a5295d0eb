"""The differences between two saves."""

from collections import defaultdict

from civformats.layers import LEFTOVER_ORIGINS, read_layer
from civtools.analysis.diff.fields import differing_fields
from civtools.analysis.diff.phrases import SECTIONS, ChangePhraser
from civtools.analysis.diff.places import ChangeLocator
from civtools.analysis.history.news import news_between
from civtools.analysis.identity import Identity
from civtools.common.changes import SUMMARISED, Change, Diff, Headline
from civtools.model.save import Save

_ORDER = {section: 100 * index for index, section in enumerate(SECTIONS)}


def diff_saves(old: Save, new: Save) -> Diff:
    """Find every field that differs, with those that matter most to a player first."""
    identity = Identity(old, new)
    news = news_between(old, new, identity)
    phrase = ChangePhraser(old, new, identity.renewed_civs).phrase
    places = ChangeLocator(identity).places
    weighed: dict[int, list[Change]] = defaultdict(list)
    for field in differing_fields(old, new, identity):
        section, weight, text, topic = phrase(field)
        path, address, kind, before, after = field
        where = places(field, in_words=section not in SUMMARISED)
        change = Change(path, kind, before, after, text, section, topic, address, where)
        weighed[_ORDER[section] + weight].append(change)
    changes = [change for weight in sorted(weighed) for change in weighed[weight]]
    events = [Headline(each.kind, str(each), [*filter(None, [each.position])]) for each in news]
    return Diff(changes, notes=_notes(old, new), events=events)


def _notes(old: Save, new: Save) -> list[str]:
    notes = []
    if old.padding != new.padding:
        notes.append("The SVEs differ in the padding at their end. That is no part of the game.")
    if old.map_file is None or new.map_file is None:
        return notes
    if any(read_layer(old.pixels, at) != read_layer(new.pixels, at) for at in LEFTOVER_ORIGINS):
        notes.append("The MAPs' six leftover layers differ. They are no part of the game.")
    pictures = old.map_file.picture, new.map_file.picture
    repacked = pictures[0].pixels == pictures[1].pixels and old.map_file.data != new.map_file.data
    if repacked or pictures[0][1:] != pictures[1][1:]:
        notes.append(
            "The MAPs differ in compression, palette or padding. That is no part of the game."
        )
    return notes

"""The controls that edit a record: an input for each field, and a button for each edit command."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from markupsafe import Markup

from civtools.analysis.inspect.columns import Entry
from civtools.editing.commands import EDITS
from civtools.editing.registry import ArgumentKind, EditCommand, Target
from civtools.model.paths.nodes import Computed, Node, NumberNode, PackedNode, PartNode, TextNode
from civtools.model.vocabulary import Vocabulary
from civtools.web.page import control
from civtools.web.protocol import Step

Options = tuple[tuple[str, str], ...]
_TECHNICAL_EDITS = ("survey",)


class Field(NamedTuple):
    """An input that sets `paths`: a checkbox for a bool, a list if it has `options`, or a text box.

    key: identifies the input when the panel is updated.
    options: the value and the text of each option.
    raw: whether an edit leaves related fields unchanged.
    """

    label: str
    paths: tuple[str, ...]
    key: str
    value: str | bool
    options: Options = ()
    raw: bool = False

    def __html__(self) -> Markup:
        return control("field", self)


class Form(NamedTuple):
    """The inputs of one record, for a template to call by field name."""

    record: Node

    def __call__(self, name: str, label: str = "") -> Field | Markup:
        """Return the control for a field."""
        return control_for(self.record.find(name), label)

    def numbered(self, name: str, label: str, names: Mapping[int, str]) -> Field:
        """Return a list for a number that the game has no names for, using the given ones."""
        node = self.record.find(name)
        number = node.value()
        options = sorted({number: str(number), **names}.items())
        return field_for(node, label)._replace(
            value=str(number), options=tuple((str(each), text) for each, text in options)
        )


def name_of(node: Node) -> str:
    """Return a node's label: the name of what its index stands for, or else its key."""
    words = str(node.key).replace("_", " ")
    if isinstance(node.key, int):
        words = node.names[node.parent.index_type].names.get(node.key) or words
    return words[:1].upper() + words[1:]


def control_for(node: Node, label: str = "", *, raw: bool = False) -> Field | Markup:
    """Return the control for any node. One with no value of its own gets a link to its parts."""
    label = label or name_of(node)
    if isinstance(node, PackedNode):
        return flags_for(node, label, raw=raw)
    if isinstance(node, NumberNode | TextNode | Computed):
        return field_for(node, label, raw=raw)
    return control("branch", label, node.path)


def field_for(node: Node, label: str, *, raw: bool = False, all_options: bool = True) -> Field:
    """Return the input for a node that has a value. Its declaration decides the kind of input."""
    value: str | bool
    options: Options = ()
    if isinstance(node, PartNode) and node.is_flag:
        value = bool(node.number)
    elif isinstance(node, NumberNode) and node.vocabulary.names and not node.vocabulary.numbers:
        value = node.vocabulary.label(node.number)
        options = _options_of(node.vocabulary, node.number, all_options)
    else:
        value = str(node.value())
    return Field(label, (node.path,), ".".join(map(str, node.address)), value, options, raw)


def defender_field(entry: Entry, name: str, label: str, *, all_options: bool = True) -> Field:
    """Return the input for a field of a packed defender, which has no node of its own."""
    defender, path = entry.record, f"{entry.path}.{name}"
    lists = {"type": ("unit_type", defender.type), "home": ("city_or_none", defender.city.slot)}
    if name not in lists:
        value = getattr(defender, name)
        return Field(label, (path,), path, value if isinstance(value, bool) else str(value))
    value_type, number = lists[name]
    vocabulary = entry.names[value_type]
    options = _options_of(vocabulary, number, all_options)
    return Field(label, (path,), path, vocabulary.label(number), options)


def _options_of(vocabulary: Vocabulary, selected: int, all_options: bool) -> Options:
    names = dict(vocabulary.names) if all_options else {}
    # A damaged save can contain a number that has no name.
    names[selected] = vocabulary.names.get(selected, f"{selected}?")
    return tuple((vocabulary.label(number), name or str(number)) for number, name in names.items())


def flags_for(
    node: Node, title: str, keys: Iterable[int] | None = None, *, raw: bool = False
) -> Markup:
    """Return a collapsed section with the parts of a packed field, or only those with `keys`."""
    parts = node.everything(raw) if keys is None else [node.child(key) for key in keys]
    set_count = sum(part.value() is True for part in parts)
    fields = tuple(control_for(part, raw=raw) for part in parts)
    return control("flags", title, fields, set_count)


class EditButton(NamedTuple):
    """The button of an edit command."""

    text: str
    step: Step
    is_removal: bool
    is_technical: bool


def edit_buttons(target: Target, arguments: Mapping[ArgumentKind, str | int]) -> list[EditButton]:
    """Return the buttons that the registry of edits declares for a kind of record.

    `arguments` identify the record: a unit is `{"civ": 1, "unit": 4}`.
    """
    return [
        EditButton(
            command.button,
            _step_of(command, arguments),
            is_removal=command.name == f"remove-{target}",
            is_technical=command.name in _TECHNICAL_EDITS,
        )
        for command in EDITS.values()
        if command.target == target and command.button
    ]


def _step_of(command: EditCommand, arguments: Mapping[ArgumentKind, str | int]) -> Step:
    """Fill in an edit's arguments. The page asks for a tile, and the rest keep their defaults."""
    unused = dict(arguments)
    step: list[str | int | None] = [command.name]
    for argument in command.arguments:
        if argument.kind in unused:
            step.append(unused.pop(argument.kind))
        elif not argument.required:
            break
        elif argument.kind == "tile":
            step.append(None)
        else:
            raise TypeError(f"{command.name} cannot have a button: {argument.name} has no value")
    return step

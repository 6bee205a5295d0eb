"""Reading YAML with PyYAML's safe loader, within the limits."""

from typing import Any

import yaml
from yaml.constructor import SafeConstructor

from civtools.common import limits
from civtools.common.errors import CivError
from civtools.common.jsondata import TOO_DEEP
from civtools.desync.formats.document import Document
from civtools.desync.formats.outline import Extent, Outline
from civtools.desync.formats.values import as_document

# PyYAML has its C parser only where it was built with libyaml.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_MERGE_TAG = "tag:yaml.org,2002:merge"
# For the limit on aliases, this many characters of a string count as one more value.
_CHARACTERS_PER_VALUE = 64
# The constructors raise built-in errors for values such as an impossible date.
_ERRORS = (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, OverflowError)


class _Constructor(SafeConstructor):
    """The safe constructor, except that it keeps unknown tags and refuses repeated keys."""

    def __init__(self) -> None:
        super().__init__()
        self._checked: set[yaml.Node] = set()

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """Refuse a key that would silently replace another, then apply the merge keys."""
        if node not in self._checked:
            self._checked.add(node)
            keys = [self.construct_object(key) for key, _ in node.value if key.tag != _MERGE_TAG]
            if len(set(keys)) < len(keys):
                raise ValueError("a mapping has the same key twice")
        super().flatten_mapping(node)

    def construct_tagged(self, tag: str, node: Any) -> dict[str, Any]:
        """Return an object whose only key is the tag."""
        return {tag: getattr(self, f"construct_{node.id}")(node)}


_Constructor.add_multi_constructor("", _Constructor.construct_tagged)


def _require_within_limits(source: bytes | str) -> None:
    """Refuse deep nesting, which would crash the C parser, and aliases that expand too far."""
    values = aliased = 0
    anchor_sizes: dict[str | None, int] = {}
    open_collections = []
    for event in yaml.parse(source, _LOADER):
        if isinstance(event, yaml.ScalarEvent):
            anchor_sizes[event.anchor] = 1 + len(event.value) // _CHARACTERS_PER_VALUE
            values += anchor_sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before = open_collections.pop()
            anchor_sizes[anchor] = values - values_before
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchor_sizes:
                raise ValueError("an alias refers to itself, or to nothing")
            values += anchor_sizes[event.anchor]
            aliased += anchor_sizes[event.anchor]
        if len(open_collections) > limits.JSON_DEPTH:
            raise CivError(TOO_DEEP, "too-large")
        if aliased > limits.YAML_ALIASED_VALUES:
            cause = f"its aliases stand for more than {limits.YAML_ALIASED_VALUES:,} values"
            raise CivError(cause, "too-large")


def _construct(node: Any) -> Any:
    return as_document(_Constructor().construct_document(node))


def read_yaml(data: bytes) -> Any:
    """Return one document, or several as a list."""
    try:
        _require_within_limits(data)
        documents = [_construct(node) for node in yaml.compose_all(data, _LOADER)]
    except _ERRORS as error:
        raise CivError(f"not valid YAML: {' '.join(str(error).split())}", "bad-format") from None
    return documents[0] if len(documents) == 1 else documents


def yaml_outline(text: str) -> Outline | None:
    """Return the outline of a text that is one YAML document without aliases."""
    try:
        _require_within_limits(text)
        # Only the Python parser counts characters. The C parser counts bytes.
        node = yaml.compose(text, yaml.SafeLoader)
        value = _construct(node)
        return Outline(Document(value), _extent_of(node, value, set()))
    except (CivError, *_ERRORS):
        return None


def _extent_of(node: Any, value: Any, seen: set[int]) -> Extent:
    if id(node) in seen:
        raise ValueError("an alias has no place of its own")
    seen.add(id(node))
    inner: Any = None
    parts: list[Extent] = []
    if node.id == "sequence" and isinstance(value, list):
        parts = [_extent_of(item, each, seen) for item, each in zip(node.value, value, strict=True)]
        inner = parts
    elif node.id == "mapping" and node.tag.endswith(":map"):
        keys = [key for key in value if key != "@keys"]
        for (key_node, item), key in zip(node.value, keys, strict=True):
            extent = _extent_of(item, value[key], seen)
            parts.append(extent._replace(start=key_node.start_mark.index))
        inner = dict(zip(keys, parts, strict=True))
    # A block's own end mark is in the line after it.
    end = parts[-1].end if parts and not node.flow_style else node.end_mark.index
    return Extent(node.start_mark.index, end, inner)

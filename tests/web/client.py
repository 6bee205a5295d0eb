"""A client that needs no browser: it sends the editor's requests, and parses the panels' HTML."""

import base64
import io
import json
import zipfile
from html.parser import HTMLParser

import civtools
from civtools.web.api import EditorApi
from civtools.web.protocol import encode

TEXT_TAGS = ("p", "h3", "h4", "summary", "li", "dt", "dd", "td", "button", "a", "input", "select")
UNREAD = ("select", "datalist", "small")


# Parameters for the sample game, for each panel that needs some.
PARAMETERS = {
    "patch": {"file": "mod.patch", "data": encode(b"Rome.size=7\nhuman.gold=9")},
    "civ": {"slot": 1},
    "city": {"slot": 0},
    "unit": {"civ": 1, "slot": 6},
    "defender": {"city": 0, "index": 0},
    "tile": {"at": "20,16"},
    "advances": {"civ": 1},
    "region": {"first": "10,10", "last": "30,30"},
    "tree": {"query": "name"},
    **{name: {"city": 4} for name in ("replay", "attack", "chain", "sweep")},
    "past_war": {"war": 0},
    "compare": {"other": "./DEMO.SVE"},
    "rebase": {"other": "./DEMO.SVE"},
    "record": {"path": "cities.4"},
}


class Client:
    def __init__(self, place, scratch):
        self.api = EditorApi(place, scratch)

    def ask(self, op, **fields):
        return json.loads(self.api.answer(json.dumps({"op": op, **fields})))

    def open(self, file, *steps):
        base = self.ask("open", file=file)["base"]
        return {"file": file, "base": base, "steps": list(steps), "saved": []}

    def view(self, game, name, **parameters):
        reply = self.ask("view", game=game, panel={"name": name, **parameters})
        assert "error" not in reply, reply
        return View(reply)

    def edited(self, game):
        """Return a game with its edits, as the page would download it."""
        reply = self.ask("pack", game=game)
        assert "error" not in reply, reply
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(reply["data"]))) as packed:
            return civtools.Save.from_bytes(*map(packed.read, packed.namelist()))

    def press_save(self, game, **parameters):
        """Press the Save panel's button. Return the reply, and the game as it is then."""
        (button,) = self.view(game, "save", **parameters).having("data-save")
        reply = self.ask("save", game=game, to=button.data("save"))
        if "error" in reply:
            return reply, game
        return reply, game | {"file": reply["file"], "saved": game["steps"]}


class Element:
    """An HTML element, with shortcuts for the editor's data attributes."""

    def __init__(self, tag, attributes=()):
        self.tag, self.attributes, self.children = tag, dict(attributes), []

    def __repr__(self):
        return f"<{self.tag} {self.attributes}>{self.text}"

    def descendants(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child.descendants()

    def all(self, *tags):
        return [each for each in self.descendants() if each.tag in tags]

    def having(self, attribute):
        return [each for each in self.descendants() if attribute in each.attributes]

    def of_class(self, name):
        return [each for each in self.having("class") if name in each.attributes["class"].split()]

    def data(self, name):
        """Return the value of a data attribute that contains JSON."""
        return json.loads(self.attributes[f"data-{name}"])

    @property
    def text(self):
        """The text that a reader sees, without the options of lists or the counts of sections."""
        shown = [each for each in self.children if getattr(each, "tag", "") not in UNREAD]
        text = "".join(each if isinstance(each, str) else each.text for each in shown)
        return text if self.tag in ("pre", "span", "code", "br") else " ".join(text.split())

    @property
    def label(self):
        return self.attributes.get("aria-label", self.text)

    @property
    def texts(self):
        """The text of each paragraph, heading, item, cell and control inside."""
        return [each.label for each in self.all(*TEXT_TAGS)]

    def __getitem__(self, name):
        """Return the first control with a label or a text."""
        controls = [*self.all("input", "select", "button", "a"), *self.having("data-path")]
        found = [each for each in controls if name in (each.label, each.text)]
        assert found, f"{name!r} is not among {[each.label for each in controls]}"
        return found[0]

    def section(self, title):
        (found,) = [each for each in self.all("details") if each.all("summary")[0].text == title]
        return found

    def within(self, title):
        """Return the texts in a collapsible section."""
        return self.section(title).texts[1:]

    def values(self, *labels):
        return [self[label].value for label in labels]

    @property
    def step(self):
        return self.data("step")

    @property
    def to(self):
        if path := self.attributes.get("data-path"):
            return {"name": "record", "path": path}
        return self.data("to")

    @property
    def options(self):
        """The value of each option of a list, by its text."""
        decode = str if "data-paths" in self.attributes else lambda text: json.loads(text or "null")
        return {each.text: decode(each.attributes["value"]) for each in self.all("option")}

    @property
    def selected(self):
        """The text of a list's selected option."""
        (option,) = self.having("selected")
        return option.text

    @property
    def value(self):
        if self.tag == "select":
            return self.options[self.selected]
        if self.attributes["type"] == "checkbox":
            return "checked" in self.attributes
        return self.attributes["value"]

    def step_for(self, value):
        """Return the step that the page sends when a value is entered in this input."""
        verb = "raw" if "data-raw" in self.attributes else "patch"
        return [verb, *(f"{path}={value}" for path in self.data("paths"))]


class Parser(HTMLParser):
    """Builds a tree of elements, and fails if a tag is not closed in order."""

    def __init__(self, root):
        super().__init__()
        self.open = [root]

    def handle_starttag(self, tag, attributes):
        element = Element(tag, attributes)
        self.open[-1].children.append(element)
        if tag == "br":
            element.children.append(" ")
        if tag not in ("input", "br"):
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


class View(Element):
    """The reply to a request for a panel."""

    def __init__(self, reply):
        super().__init__("div")
        self.reply = reply
        self.panel = reply["panel"]
        self.title = self.panel["title"]
        self.highlighted = self.panel["highlighted"]
        self.world = reply["world"]
        parser = Parser(self)
        parser.feed(self.panel["html"])
        parser.close()
        assert parser.open == [self]

    @property
    def technical_texts(self):
        return [text for each in self.of_class("technical") for text in each.texts]

    @property
    def downloads(self):
        """The bytes of each download, by its name."""
        links = [link.attributes for link in self.having("download")]
        return {link["download"]: base64.b64decode(link["data-content"]) for link in links}

    @property
    def commands(self):
        return [line for block in self.all("pre") for line in block.text.splitlines()]

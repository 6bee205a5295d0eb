"""A page with no browser: it sends the editor's requests, and reads the panels."""

import base64
import io
import json
import zipfile

import civtools
from civtools.web.api import EditorApi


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
        """Give a game with its edits, as the page would download it."""
        reply = self.ask("pack", game=game)
        assert "error" not in reply, reply
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(reply["data"]))) as packed:
            return civtools.Save.from_bytes(*map(packed.read, packed.namelist()))

    def press_save(self, game, **parameters):
        """Press the Save panel's button. Give the reply, and the game as the page then has it."""
        (button,) = self.view(game, "save", **parameters).of_type("save")
        reply = self.ask("save", game=game, to=button["to"])
        if "error" in reply:
            return reply, game
        return reply, game | {"file": reply["file"], "saved": game["steps"]}


def all_blocks(blocks):
    for block in blocks:
        if isinstance(block, dict):
            yield block
            yield from all_blocks(block.get("blocks") or ())
            for row in block.get("rows", ()):
                yield from all_blocks(row["cells"] if block["type"] == "sheet" else row)


class View:
    """The reply to a request for a panel."""

    def __init__(self, reply):
        self.reply = reply
        self.panel = reply["panel"]
        self.title = reply["panel"]["title"]
        self.lit = reply["panel"]["lit"]
        self.world = reply["world"]
        self.blocks = list(all_blocks(reply["panel"]["blocks"]))
        self.texts = [block["text"] for block in self.blocks if "text" in block]

    @property
    def technical_texts(self):
        hidden = all_blocks(self.of_type("technical"))
        return [block["text"] for block in hidden if "text" in block]

    def of_type(self, kind):
        return [block for block in self.blocks if block["type"] == kind]

    def __getitem__(self, text):
        """Find the first block that has a text."""
        found = [block for block in self.blocks if block.get("text") == text]
        assert found, f"{text!r} is not among {self.texts}"
        return found[0]

    def within(self, title):
        """List the texts in a fold."""
        return [block["text"] for block in all_blocks(self[title]["blocks"]) if "text" in block]

    def values(self, *labels):
        return [self[label]["value"] for label in labels]

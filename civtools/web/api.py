"""The editor's request handler, which both the local server and Pyodide call."""

import base64
import json
from pathlib import Path
from typing import assert_never, get_args

from civtools.analysis.inspect.rows import game_row
from civtools.analysis.listing import is_same_game
from civtools.common.errors import CivError
from civtools.common.wording import printable
from civtools.editing.new.picture import terrain_of_points
from civtools.editing.samples import demo
from civtools.maps.viewer.world import world_of
from civtools.rules.economy.economy import will_riot
from civtools.save import load_quietly
from civtools.storage.discovery import locate
from civtools.storage.dosbox import dosbox_hints
from civtools.storage.pair import read_pair
from civtools.web import protocol, saving
from civtools.web.catalog import NEW_GAME, SaveCatalog, title_of
from civtools.web.encoding import decode_pair, encode_pair
from civtools.web.new_games import start_planned_game
from civtools.web.open_game import OpenGame
from civtools.web.panels.exports import export
from civtools.web.panels.index import make_panel
from civtools.web.rebase import carry_edits
from civtools.web.steps import EditedSaves


class EditorApi:
    """Answers the requests of `protocol.py`.

    `place` is a folder, a zip or a save to work in. Dropped files are kept in `scratch`.
    """

    def __init__(self, place: Path | None, scratch: Path) -> None:
        self._catalog = SaveCatalog(place, scratch)
        self._edited_saves = EditedSaves()

    def answer(self, request: str | bytes) -> str:
        """Answer a request in JSON with a reply in JSON. A failure is an `ErrorReply`."""
        self._catalog.forget()
        try:
            reply = self._dispatch(_parse(request))
        except CivError as error:
            reply = _error_reply(error.code, error.cause)
        except Exception as error:
            # Whatever it was, the page must hear of it, and the other edits must stay.
            reply = _error_reply("internal", f"that failed: {error!r:.200}")
        return json.dumps(reply)

    def _dispatch(self, request: protocol.Request) -> protocol.Reply:
        match request["op"]:
            case "drop":
                return self._drop(request)
            case "sample":
                return self._sample()
            case "open":
                return self._open(request)
            case "restore":
                return self._restore(request)
            case "view":
                return self._view(request)
            case "riots":
                return self._riots(request)
            case "new":
                return self._new(request)
            case "picture":
                return self._picture(request)
            case "export":
                return self._export(request)
            case "save":
                return self._save(request)
            case "poll":
                return self._poll(request)
            case "carry":
                return self._carry(request)
            case "pack":
                return self._pack(request)
            case _:
                assert_never(request)

    def _game(self, reference: protocol.GameRef) -> OpenGame:
        return OpenGame(self._catalog, self._edited_saves, reference)

    def _drop(self, request: protocol.DropRequest) -> protocol.AddedReply:
        files = {name: base64.b64decode(data) for name, data in request["files"].items()}
        return {"files": self._catalog.add(files)}

    def _sample(self) -> protocol.AddedReply:
        return {"files": self._catalog.add(saving.pair_files(demo(), "DEMO.SVE"))}

    def _open(self, request: protocol.OpenRequest) -> protocol.OpenReply:
        save = load_quietly(self._catalog.path(request["file"]))
        return {"base": self._edited_saves.add(save), "pair": encode_pair(save)}

    def _restore(self, request: protocol.RestoreRequest) -> protocol.RestoreReply:
        return {"base": self._edited_saves.add(decode_pair(request["pair"]))}

    def _view(self, request: protocol.ViewRequest) -> protocol.ViewReply:
        game = None
        if reference := request.get("game"):
            game = self._game(reference)
            game.is_hurried = request.get("hurried", False)
        panel = make_panel(self._catalog, game, request["panel"])
        reply: protocol.ViewReply = {"panel": panel.view(), "world": panel.world, "shown": ""}
        if game is None:
            return reply

        facts = game_row(game.save)
        reply["title"] = game.title
        reply["about"] = printable(f"{facts.human}, {facts.date}")
        reply["remarks"] = list(game.edited.remarks)
        reply["changed"] = game.save != game.before_last_step
        if panel.world is None:
            reply["shown"] = game.edited.key
            if request.get("shown") != game.edited.key:
                reply["world"] = world_of(game.save, with_riots=False)
        return reply

    def _riots(self, request: protocol.RiotsRequest) -> protocol.RiotsReply:
        save = self._game(request["game"]).save
        return {"riots": [city.slot for city in save.cities if will_riot(city)]}

    def _new(self, request: protocol.NewGameRequest) -> protocol.NewGameReply:
        save = start_planned_game(self._catalog, request["plan"]).after
        return {"file": NEW_GAME, "base": self._edited_saves.add(save), "pair": encode_pair(save)}

    def _picture(self, request: protocol.PictureRequest) -> protocol.PictureReply:
        width, height = request["size"]
        terrain, remarks = terrain_of_points((width, height), base64.b64decode(request["points"]))
        return {"terrain": base64.b64encode(terrain).decode(), "remarks": remarks}

    def _export(self, request: protocol.ExportRequest) -> protocol.PackReply:
        name, data = export(self._game(request["game"]), request)
        return {"name": name, "data": base64.b64encode(data).decode()}

    def _save(self, request: protocol.SaveRequest) -> protocol.SaveReply:
        game = self._game(request["game"])
        written = saving.write(game, request["to"]["slot"], request["to"]["replaces"])
        key = self._catalog.key_of(written.files[0])
        text = f"Saved as {title_of(key)}."
        if written.backups:
            text += f" The old game is kept as {written.backups[0].name}."
        return {"file": key, "text": " ".join([text, *written.warnings, *dosbox_hints(written)])}

    def _poll(self, request: protocol.PollRequest) -> protocol.PollReply:
        stamps = self._catalog.stamps()
        reply: protocol.PollReply = {"stamps": stamps, "stale": False, "is_same_game": True}
        reference = request.get("game")
        if not reference or not reference["file"].startswith("./"):
            return reply
        if title_of(reference["file"]) not in stamps:
            return reply
        game = self._game(reference)
        file = self._catalog.path(game.file)
        if not game.is_stored_in(read_pair(locate(file))):
            reply["stale"] = True
            reply["is_same_game"] = is_same_game(game.stored, load_quietly(file))
        return reply

    def _carry(self, request: protocol.CarryRequest) -> protocol.CarryReply:
        later = load_quietly(self._catalog.path(request["file"]))
        carried = carry_edits(self._game(request["game"]), later)
        return {
            "base": self._edited_saves.add(later),
            "pair": encode_pair(later),
            "steps": carried.steps,
            "left_out": [printable(line) for line in carried.left_out],
        }

    def _pack(self, request: protocol.PackRequest) -> protocol.PackReply:
        game = self._game(request["game"])
        packed = saving.zipped(saving.pair_files(game.save, f"{game.stem}.SVE"))
        return {"name": f"{game.stem}.zip", "data": base64.b64encode(packed).decode()}


def _parse(text: str | bytes) -> protocol.Request:
    """Read a request, and refuse unknown keys: a misspelt `slot` must not save in place."""
    request: protocol.Request = json.loads(text)
    for kind in get_args(protocol.Request):
        declared = kind.__annotations__
        if request["op"] in get_args(declared["op"]) and request.keys() <= declared.keys():
            return request
    raise ValueError(f"no such request: {request['op']} with {', '.join(request)}")


def _error_reply(code: str, message: str) -> protocol.ErrorReply:
    return {"error": {"code": code, "message": message}}

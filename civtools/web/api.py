"""The editor's request handler, which both the local server and Pyodide call."""

import base64
import json
from contextlib import suppress
from pathlib import Path
from typing import get_args

from civtools.analysis.inspect.rows import game_row
from civtools.common.errors import CivError
from civtools.common.wording import printable
from civtools.editing.new.picture import classify_points
from civtools.editing.samples import demo
from civtools.maps.viewer.world import world_of
from civtools.rules.economy.economy import will_riot
from civtools.save import Save
from civtools.storage.dosbox import dosbox_hints
from civtools.web import protocol, saving
from civtools.web.catalog import NEW_GAME, SaveCatalog, title_of
from civtools.web.open_game import OpenGame
from civtools.web.page import as_sentence
from civtools.web.panels.index import make_panel
from civtools.web.panels.new_game import picture_plan, start_game
from civtools.web.panels.share import export
from civtools.web.protocol import decode_pair, encode, encode_pair
from civtools.web.rebase import rebase, replay_draft
from civtools.web.steps import EditedSaves


class EditorApi:
    """Answers the requests of `protocol.py`. The method for each is named after its `op`.

    `place` is the folder, zip or save to work in. Dropped files are stored in `scratch`.
    """

    def __init__(self, place: Path | None, scratch: Path) -> None:
        self._catalog = SaveCatalog(place, scratch)
        self._edited_saves = EditedSaves()

    def answer(self, text: str | bytes) -> str:
        """Return the JSON reply to a JSON request. If it fails, that is an `ErrorReply`."""
        self._catalog.invalidate()
        try:
            request = _parse(text)
            reply = getattr(self, f"_{request['op']}")(request)
        except CivError as error:
            reply = _error_reply(error.code, error.cause)
        except Exception as error:
            # The page must get a reply whatever went wrong, and must keep its other edits.
            reply = _error_reply("internal", f"internal error: {error!r:.200}")
        return json.dumps(reply)

    def _game(self, reference: protocol.GameRef) -> OpenGame:
        return OpenGame(self._catalog, self._edited_saves, reference)

    def _opened(self, file: str, save: Save) -> protocol.OpenReply:
        return {"file": file, "base": self._edited_saves.add(save), "pair": encode_pair(save)}

    def _drop(self, request: protocol.DropRequest) -> protocol.AddedReply:
        files = {name: base64.b64decode(data) for name, data in request["files"].items()}
        return {"files": self._catalog.add(files, request.get("time"))}

    def _sample(self, _: protocol.SampleRequest) -> protocol.AddedReply:
        return {"files": self._catalog.add(saving.pair_files(demo(), "DEMO.SVE"))}

    def _open(self, request: protocol.OpenRequest) -> protocol.OpenReply:
        return self._opened(request["file"], self._catalog.load(request["file"]))

    def _restore(self, request: protocol.RestoreRequest) -> protocol.RestoreReply:
        base = self._edited_saves.add(decode_pair(request["pair"]))
        history, refused = replay_draft(self._edited_saves, base, request["history"])
        return {"base": base, "history": history, "refused": list(map(printable, refused))}

    def _view(self, request: protocol.ViewRequest) -> protocol.ViewReply:
        game = None
        if reference := request.get("game"):
            game = self._game(reference)
            game.defer_slow_panels = request.get("defer_slow_panels", False)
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
        game = self._game(request["game"])
        riots = {city.slot: will_riot(city) for city in game.save.cities}
        # The player's cities can also riot because they grow, which the Overview reports.
        with suppress(CivError):
            riots |= {city.slot: city.disorder for city in game.next_turn().cities}
        return {"riots": [slot for slot, is_rioting in riots.items() if is_rioting]}

    def _new(self, request: protocol.NewGameRequest) -> protocol.OpenReply:
        return self._opened(NEW_GAME, start_game(self._catalog, request["plan"]).after)

    def _picture(self, request: protocol.PictureRequest) -> protocol.PictureReply:
        width, height = request["size"]
        picture = classify_points((width, height), base64.b64decode(request["points"]))
        return {"plan": picture_plan(picture), "remarks": picture.remarks}

    def _export(self, request: protocol.ExportRequest) -> protocol.FileReply:
        name, data = export(self._game(request["game"]), request)
        return {"name": name, "data": encode(data)}

    def _save(self, request: protocol.SaveRequest) -> protocol.SaveReply:
        written = saving.write(self._game(request["game"]), request["to"])
        self._catalog.invalidate()
        key = self._catalog.key_of(written.files[0])
        assert key is not None
        text = f"Saved as {title_of(key)}."
        if written.backups:
            text += f" The previous version is backed up as {written.backups[0].name}."
        return {"file": key, "text": " ".join([text, *written.warnings, *dosbox_hints(written)])}

    def _poll(self, request: protocol.PollRequest) -> protocol.PollReply:
        overwrite = None
        if reference := request.get("game"):
            # A problem with the open game's folder must not hide the news about other saves.
            with suppress(CivError):
                overwrite = saving.overwrite_of(self._game(reference))
        return {"stamps": self._catalog.stamps(), "overwrite": overwrite}

    def _rebase(self, request: protocol.RebaseRequest) -> protocol.RebaseReply:
        later = self._catalog.load(request["file"])
        opened = self._opened(request["file"], later)
        if request.get("base", opened["base"]) != opened["base"]:
            cause = f"{title_of(request['file'])} has just been saved again. Check the new preview"
            raise CivError(cause, "changed")
        rebased = rebase(self._game(request["game"]), later)
        steps = [each.step for each in rebased.applied]
        return {
            **opened,
            "steps": steps,
            "skipped": [printable(str(each)) for each in rebased.skipped],
        }

    def _describe(self, request: protocol.DescribeRequest) -> protocol.DescribeReply:
        reference = request["game"]
        return {"text": printable(self._game(reference).applied_step(len(reference["steps"])).text)}

    def _pack(self, request: protocol.PackRequest) -> protocol.FileReply:
        game = self._game(request["game"])
        packed = saving.zipped(
            saving.pair_files(game.save, f"{game.stem}{game.save.edition.suffix}")
        )
        return {"name": f"{game.stem}.zip", "data": encode(packed)}


def _parse(text: str | bytes) -> protocol.Request:
    """Parse a request, and refuse unknown keys: a misspelled `slot` must not save in place."""
    request: protocol.Request = json.loads(text)
    for kind in get_args(protocol.Request):
        declared = kind.__annotations__
        if request["op"] in get_args(declared["op"]) and request.keys() <= declared.keys():
            return request
    raise ValueError(f"unknown request: {request['op']} with {', '.join(request)}")


def _error_reply(code: str, message: str) -> protocol.ErrorReply:
    return {"error": {"code": code, "message": as_sentence(message)}}

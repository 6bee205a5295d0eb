"""The one function that both hosts hand their requests to."""

import base64
import json
from pathlib import Path
from typing import Any

from civtools.analysis.forecast.outlook import outlook_for
from civtools.common.errors import CivError
from civtools.common.wording import printable
from civtools.model.loading import load_quietly
from civtools.model.sample import demo
from civtools.model.save import Save
from civtools.render.viewer.world import world_of
from civtools.rules.civil_war import trigger
from civtools.storage.finding import locate
from civtools.storage.pair import read_pair
from civtools.web import saving
from civtools.web.catalog import SaveCatalog, is_dropped, title_of
from civtools.web.open_game import Json, OpenGame
from civtools.web.panels.index import draw_panel
from civtools.web.steps import EditedSaves


class EditorApi:
    """`place` is a folder, a zip or a save to work in. Dropped files are kept in `scratch`."""

    def __init__(self, place: Path | None, scratch: Path) -> None:
        self._shelf, self._states = SaveCatalog(place, scratch), EditedSaves()

    def answer(self, request: str | bytes) -> str:
        """Answer a request of the form `{"op": NAME, ...}`. A failure is `{"error": ...}`."""
        try:
            fields = json.loads(request)
            reply = getattr(self, f"_op_{fields.pop('op')}")(**fields)
        except CivError as error:
            reply = {"error": {"code": error.code, "message": error.cause}}
        except Exception as error:
            # Whatever it was, the page must hear of it, and the other edits must stay.
            reply = {"error": {"code": "internal", "message": f"that failed: {error!r:.200}"}}
        return json.dumps(reply)

    def _game(self, told: Json) -> OpenGame:
        return OpenGame(self._shelf, self._states, told)

    def _op_drop(self, files: dict[str, str]) -> Json:
        keys = self._shelf.add({name: base64.b64decode(data) for name, data in files.items()})
        if not keys:
            cause = "there is no save in that: drop an SVE with its MAP, a zip or a js-dos bundle"
            raise CivError(cause, "no-such-file")
        return {"files": keys}

    def _op_sample(self) -> Json:
        sample = demo()
        pair = {"DEMO.SVE": sample.sve_bytes(), "DEMO.MAP": sample.map_bytes() or b""}
        return {"files": self._shelf.add(pair)}

    def _op_open(self, file: str) -> Json:
        """The bytes go along, so that the page can keep a draft that outlasts this process."""
        save = load_quietly(self._shelf.path(file))
        pair = [
            each and base64.b64encode(each).decode()
            for each in (save.sve_bytes(), save.map_bytes())
        ]
        return {"base": self._states.add(save), "pair": pair}

    def _op_restore(self, pair: list[Any]) -> Json:
        sve, picture = (None if each is None else base64.b64decode(each) for each in pair)
        return {"base": self._states.add(Save.from_bytes(sve or b"", picture))}

    def _op_view(self, panel: Json, game: Json | None = None, shown: str = "") -> Json:
        """`shown` is the key of the world that the page has, which is then not sent again."""
        own = self._game(game) if game else None
        drawn = draw_panel(self._shelf, own, panel)
        reply: Json = {
            "panel": drawn._asdict() | {"world": None},
            "world": drawn.world,
            "shown": "",
        }
        if own:
            reply |= {"title": own.title, "remarks": list(own.state.remarks)}
            reply["unit_types"] = [printable(each.name) for each in own.save.unit_types]
            reply["changed"] = own.save != own.previous.save
        if own and not drawn.world:
            reply["shown"] = own.state.key
            reply["world"] = None if shown == own.state.key else world_of(own.save)
        return reply

    def _op_splits(self, game: Json) -> Json:
        save = self._game(game).save
        capitals = (city for city in save.cities if city.has_palace and save.has_map)
        outlooks = {city: outlook_for(city) for city in capitals if trigger(city).fires}
        return {
            "splits": [
                {
                    "city": city.slot,
                    "text": f"{city.title} {outlook.verdict}",
                    "capital": city.position,
                    "rebels": [each.position for each in outlook.cities],
                }
                for city, outlook in outlooks.items()
                if outlook.splits
            ]
        }

    def _op_save(self, game: Json, slot: int | None = None, force: bool = False) -> Json:
        written = saving.write(self._game(game), slot, force=force is True)
        file = self._shelf.key_of(written.files[0])
        kept = [f"The old game is kept as {each.name}." for each in written.backups[:1]]
        return {"file": file, "text": " ".join([f"Saved as {title_of(file)}.", *kept])}

    def _op_poll(self, game: Json | None = None) -> Json:
        """Tell when each save was written, and whether the game's own is another by now."""
        files = {key: file for key, file in self._shelf.files().items() if not is_dropped(key)}
        on_disk = {
            key: next(filter(Path.exists, (file, *file.parents))) for key, file in files.items()
        }
        stamps = {title_of(key): str(file.stat().st_mtime_ns) for key, file in on_disk.items()}
        own = self._game(game) if game and game["file"] in files else None
        is_stale = bool(own and read_pair(locate(files[own.file])) != own.stored_contents)
        return {"stamps": stamps, "stale": is_stale}

"""Upgrading a journal of an earlier version.

Earlier versions gave some states other checksums. The checksums of held states are recomputed. One
without a state is kept if the held states show that its format has not changed. Otherwise it moves
to the `outdated` table, where it is listed but not compared.
"""

import hashlib
import json
from typing import NamedTuple

from civtools.common.errors import CivError
from civtools.common.path_syntax import ALL, join_path, split_path
from civtools.desync.formats.registry import ANY_FILE, RAW_BYTES, state_from_files
from civtools.desync.formats.sqlite_state import SqliteState
from civtools.desync.formats.xml_state import XmlState
from civtools.desync.formats.yaml_state import YamlState
from civtools.desync.journal.backlog import Backlog, pack_files, unpack_files
from civtools.desync.journal.database import VERSION, Database, crc
from civtools.desync.journal.records import OWN
from civtools.desync.options import CompareOptions, without_namespaces

# The last tick from before version 3. Those versions grouped and numbered files differently.
OLD_LAYOUT_UNTIL = "old layout until"
# Since version 2, states that are stored under these suffixes have the same checksums.
_STABLE_SUFFIXES = {".json", ".SVE", ".MAP", RAW_BYTES}
# In these formats, one unchanged checksum says nothing about the next state's.
_CHANGED_FORMATS = (XmlState, YamlState)


class _Recomputed(NamedTuple):
    """A held state's current checksum, and whether states like it have kept theirs."""

    checksum: str
    is_stable: bool


def migrate(db: Database) -> None:
    """Upgrade a journal to the current version, in one transaction."""
    with db.transaction():
        version = db.version
        if version == VERSION:
            # Another process was quicker.
            return
        db.update_schema()
        if version == 1:
            _upgrade_version_1(db)
        db.verify()
        if version < 3:
            _upgrade_version_2(db)
        _upgrade_checksums(db, version)


def stored_options(db: Database) -> CompareOptions:
    """Return the options that a journal's checksums were computed with."""
    rules = db.read_json("rules")
    try:
        return CompareOptions.of(**rules)
    except (TypeError, CivError):
        raise db.damaged("its ignore rules cannot be read") from None


def _upgrade_version_1(db: Database) -> None:
    """Convert the list of ignored paths, and add the CRCs."""
    try:
        rules = {
            "ignore": [_escape_stars(path) for path in json.loads(db.setting("ignore") or "[]")]
        }
    except (ValueError, TypeError, AttributeError):
        raise db.damaged("its ignore rules cannot be read") from None
    db.write_json("rules", db.read_json("rules") or rules)
    db.run("ALTER TABLE checksums RENAME COLUMN era TO seal")
    for tick, peer, digest in db.run("SELECT tick, peer, checksum FROM checksums"):
        if (type(tick), type(peer), type(digest)) != (int, str, bytes):
            raise db.damaged("a checksum has changed since it was written")
        seal = crc(tick, peer, digest)
        db.run("UPDATE checksums SET seal = ? WHERE tick = ? AND peer = ?", seal, tick, peer)


def _upgrade_version_2(db: Database) -> None:
    """Remove namespaces from the rules, and have the format of raw bytes detected again."""
    rules = stored_options(db).checksum_settings
    for kind in ("ignore", "unordered"):
        rules[kind] = [without_namespaces(path) for path in rules[kind]]
    db.write_json("rules", rules)
    db.write_json(OLD_LAYOUT_UNTIL, db.one("SELECT max(tick) FROM checksums"))
    for (old_id,) in db.run("SELECT id FROM states"):
        packed = db.one("SELECT packed FROM states WHERE id = ?", old_id)
        if not isinstance(packed, bytes) or hashlib.sha256(packed).digest() != old_id:
            raise db.damaged("a state has changed since it was written")
        if RAW_BYTES in (files := unpack_files(packed)):
            packed = pack_files({ANY_FILE: files[RAW_BYTES]})
            new_id = hashlib.sha256(packed).digest()
            db.run("UPDATE states SET id = ?, packed = ? WHERE id = ?", new_id, packed, old_id)
            db.run("UPDATE holds SET state = ? WHERE state = ?", new_id, old_id)


def _escape_stars(path: str) -> str:
    """Escape each `*` within a step. In version 1, only a whole step was a wildcard."""
    steps = split_path(path)
    return join_path(*(step if step == ALL else step.replace(ALL, "%2A") for step in steps))


def _upgrade_checksums(db: Database, version: int) -> None:
    backlog = Backlog(db)
    options = stored_options(db)
    held = {}
    for tick, old in db.run("SELECT tick, lower(hex(checksum)) FROM holds"):
        files = unpack_files(backlog.packed(tick, old) or b"")
        held[tick, old] = _recompute(files, old, version, options)
    is_stable = bool(held) and all(new and new.is_stable for new in held.values())

    def current(tick: int, old: str, is_copy: bool = False) -> str | None:
        """Return the current form of a checksum. With `is_copy`, another peer's state is held."""
        if (tick, old) not in held:
            return old if is_stable else None
        new = held[tick, old]
        return new.checksum if new and (new.is_stable or not is_copy) else None

    own = dict(db.run("SELECT tick, checksum FROM checksums WHERE peer = ?", OWN))
    for tick, peer, digest, seal, live in db.run("SELECT * FROM checksums"):
        checksum = current(tick, digest.hex(), is_copy=peer != OWN and digest == own.get(tick))
        if checksum is None:
            db.run("INSERT INTO outdated VALUES (?, ?, ?, ?)", tick, peer, digest, seal)
            db.run("DELETE FROM checksums WHERE tick = ? AND peer = ?", tick, peer)
        elif checksum != digest.hex():
            row = (tick, peer, bytes.fromhex(checksum))
            db.run("REPLACE INTO checksums VALUES (?, ?, ?, ?, ?)", *row, crc(*row), live)
    for peer, number, tick, old, disputed, settled, _ in db.run("SELECT * FROM rewrites"):
        checksum = current(tick, old)
        # A settled rewrite is not compared.
        fields = (peer, number, tick, checksum or old, disputed, settled if checksum else 1)
        db.run("REPLACE INTO rewrites VALUES (?, ?, ?, ?, ?, ?, ?)", *fields, crc(*fields))
    for (tick, old), new in held.items():
        if new and new.checksum != old:
            backlog.change_checksum(tick, old, new.checksum)


def _recompute(
    files: dict[str, bytes], old: str, version: int, options: CompareOptions
) -> _Recomputed | None:
    """Return a held state's current checksum, or None if it can no longer be read."""
    if version > 1 and files.keys() <= _STABLE_SUFFIXES:
        return _Recomputed(old, is_stable=True)
    try:
        state = state_from_files(files, options)
    except CivError:
        return None
    checksum = state.checksum(options)
    if checksum != old and isinstance(state, SqliteState) and "member" in state.frame:
        # A database and its log were stored as a zip, whether or not they had their own folder.
        return None
    has_changed = any(isinstance(leaf.state, _CHANGED_FORMATS) for leaf in state.leaves(options))
    return _Recomputed(checksum, is_stable=checksum == old and not has_changed)

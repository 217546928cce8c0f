import json
import os
import sqlite3
import stat
import subprocess
import threading
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import JSONField, QuerySet, Value

from tests.support.arena import ARENA
from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.tournaments.brackets.playing import run
from tournaments.backup import BackupError, archive, restore, save, saving
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.ladders.models import Rating
from tournaments.matches.models import Match, SeatLog
from tournaments.members.models import ClassList
from tournaments.players.models import Player, Token

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def elsewhere(tmp_path):
    """Runs a command on another arena."""

    def command(*arguments, database_url=""):
        other = {"ARENA_DATA": str(tmp_path / "other"), "DATABASE_URL": database_url}
        line = [ARENA, *map(str, arguments)]
        return subprocess.run(line, env=os.environ | other, capture_output=True, text=True)

    return command


@pytest.fixture
def busy_arena(owner, rival, staff, ladder):
    """With held matches, rows that point at each other, and awkward values."""
    versions = [active_version(player) for player in (owner, rival, staff)]
    match = finish(ladder_match(ladder, *versions[:2]), first_wins=30)
    text = 'tab\t, newline\n, \\N, "quotes" and 🐒'
    SeatLog.objects.create(seat=match.seats.first(), text=text, moves=bytes(range(256)))
    SeatLog.objects.create(seat=match.seats.last(), faults=Value(None, JSONField()))
    first, second, *_ = Rating.objects.all()
    Rating.objects.filter(pk=first.pk).update(previous=second, margin=float("inf"))
    Rating.objects.filter(pk=second.pk).update(previous=first, elo=0.1 + 0.2)
    ClassList.objects.create(name="Class").players.add(owner, rival)
    values = {"name": "Cup", "game": GAME, "deals": 1}
    cup = create_from_values(values, [str(version.bot) for version in versions], staff)
    start(cup, staff)
    run(cup, rounds=1)
    Match.with_held.filter(tournament=cup).update(held=True)


def all_rows():
    return {
        model._meta.label: list(QuerySet(model).order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
    }


def rewritten(file, change):
    """The same backup with other contents, and checksums to match."""
    with ZipFile(file) as old:
        members = {name: old.read(name) for name in old.namelist()}
    manifest = json.loads(members[archive.MANIFEST])
    change(manifest, members)
    with ZipFile(file, "w") as new:
        for name, data in (members | {archive.MANIFEST: json.dumps(manifest)}).items():
            new.writestr(name, data)
    return file


@pytest.mark.sqlite_only  # it goes both ways
def test_an_arena_moves_to_the_other_database_and_back_unchanged(
    busy_arena, file, elsewhere, postgresql
):
    other = {"database_url": postgresql.new_database_url()}
    before = all_rows()
    save(file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "Restored" in elsewhere("restore", file, **other).stdout
    assert json.loads(elsewhere("backup", file, "--json", **other).stdout)["rows"] > 100
    assert elsewhere("manage", "create_player", "next", **other).returncode == 0  # a fresh id

    Player.objects.create_user("latecomer")
    with pytest.raises(BackupError, match="add --replace"):
        restore(file)
    assert Player.objects.filter(username="latecomer")
    replaced = restore(file, replace=True).replaced
    assert all_rows() == before
    assert b"latecomer" in ZipFile(replaced).read(archive.member("players_player"))
    assert Player.objects.create_user("next").pk > max(
        row["id"] for row in before["players.Player"]
    )


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(owner, file, client, monkeypatch):
    def write():
        Token.objects.issue(Player.objects.create_user("meanwhile"), "laptop")
        connection.close()

    def write_table(zipped, table, original=saving._write_table):
        if table.name == Token._meta.db_table:
            (writer := threading.Thread(target=write)).start()
            writer.join(20)
        return original(zipped, table)

    client.force_login(owner)
    monkeypatch.setattr(saving, "_write_table", write_table)
    tables = save(file).tables
    assert Token.objects.count() == Session.objects.count() == 1
    assert [tables[model._meta.db_table].rows for model in (Player, Token, Session)] == [1, 0, 0]


def test_a_failed_backup_leaves_the_last_one_and_no_other_file_is_replaced(file, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    save(file)
    last = file.read_bytes()
    monkeypatch.setattr(saving, "_write_table", full_disk)
    with pytest.raises(BackupError, match="No space left"):
        save(file)
    assert {path: path.read_bytes() for path in file.parent.iterdir()} == {file: last}
    file.write_text("the class's marks")
    with pytest.raises(BackupError, match="not an earlier backup"):
        save(file)


def test_a_damaged_or_newer_backup_changes_nothing(owner, file):
    save(file)
    good, before = file.read_bytes(), all_rows()
    saved = set(settings.DATA_FOLDER.path.glob("*.backup"))
    players = archive.member("players_player")
    inside = good.index(players.encode()) + len(players) + 40
    for damaged in (good[:-100], good[:inside] + b"rot" + good[inside + 3 :], b"", b"a letter"):
        file.write_bytes(damaged)
        with pytest.raises(BackupError, match="is damaged"):
            restore(file, replace=True)
    for change, words in [
        (lambda manifest, members: members.update({players: b""}), "is damaged"),
        (lambda manifest, members: manifest.update(format=2), "newer format"),
        (lambda manifest, members: manifest["migrations"].append(["jobs", "9999"]), "Install"),
        (lambda manifest, members: members.update({players: b"[1]\n"}), "refused a row"),
    ]:
        file.write_bytes(good)
        with pytest.raises(BackupError, match=words):
            restore(rewritten(file, change), replace=True)
    assert all_rows() == before
    assert set(settings.DATA_FOLDER.path.glob("*.backup")) == saved


@pytest.mark.sqlite_only
def test_a_restore_mends_tables_that_have_lost_a_column(owner, file):
    save(file)
    before = all_rows()
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE players_player RENAME COLUMN last_login TO mangled")
    restore(file, replace=True, save_first=False)
    assert all_rows()["players.Player"] == before["players.Player"]


def test_an_arena_that_cannot_be_saved_is_not_replaced(file):
    save(file)
    Player.objects.create_user("latecomer")
    migrations = MigrationRecorder(connection)
    migrations.record_applied("jobs", "9999_of_a_newer_release")
    with pytest.raises(BackupError, match=r"could not be saved\. A newer release.*--no-save"):
        restore(file, replace=True)
    assert Player.objects.exists()
    migrations.record_unapplied("jobs", "9999_of_a_newer_release")


@pytest.mark.sqlite_only
def test_a_backup_of_an_older_schema_comes_through_the_migrations(file, elsewhere, tmp_path):
    elsewhere("manage", "migrate", "contenttypes", "0001")
    with closing(sqlite3.connect(tmp_path / "other/arena.sqlite3")) as old, old:
        old.execute("INSERT INTO django_content_type VALUES (900, 'since dropped', 'old', 'row')")
    elsewhere("backup", file)
    Player.objects.create_user("unwanted")
    assert restore(file, replace=True, save_first=False).replaced is None
    kept = {"id": 900, "app_label": "old", "model": "row"}
    assert kept in all_rows()["contenttypes.ContentType"]
    assert not Player.objects.exists()

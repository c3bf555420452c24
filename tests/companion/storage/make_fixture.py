"""Writes the fixture of the present format. Once that format is released, its fixture must never be made again.

usage: python -m tests.companion.storage.make_fixture
"""

import json
import tempfile
from contextlib import closing
from pathlib import Path

from companion.storage.connection import FORMAT
from tests.companion.storage.folders import FIXTURES, exported, play_an_evening
from tests.party import ANN, BEN, CAT, Party


def play(party):
    party.seats(3, ["Ann", "Ben", "Zoë 🐀"]).do("set_head_start", CAT, ms=60)
    play_an_evening(party)
    party.do("start_game", game="any_slap", lamp="last")
    party.slap({1: 0, 2: 0.2, 3: 900})
    party.do("new_evening")
    party.do("start_game", game="ratslap", coach=True)
    party.do("play_card", cheese=2)
    party.slap({2: 0, 1: 3, 3: 1200})
    party.do("no_match", next_wave=True)
    party.do("take_pile", ANN)
    party.do("start_game", game="rat_hiders")
    party.do("ratcuse")
    party.do("accuse", BEN)
    party.do("pile_empty")
    party.do("duel", accuser=ANN, accused=BEN)
    party.do("rename", BEN, name="Benny")
    party.do("undo")


def without_words(evenings):
    """Logs and awards are worded when they are shown, so a later release may put them differently."""
    for evening in evenings:
        del evening["awards"]
        for game in evening["games"]:
            del game["log"]
    return evenings


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, closing(Party(Path(folder))) as party:
        play(party)
        party.restart()
        party.box.journal.archive.copy_to(FIXTURES / f"format-{FORMAT}.db")
        state = {field: party.state[field] for field in ("revision", "step", "players", "options", "game")}
        expected = {"state": state, "evenings": without_words(exported(party)), "after_redo": party.do("redo")["game"]}
    (FIXTURES / f"format-{FORMAT}.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")

"""Seeded damage all over the data folder. For the full run: DAMAGE_TRIALS=500 scripts/test -k random_damage"""

import os
import shutil
from collections import defaultdict
from contextlib import closing
from random import Random

import pytest

from companion.storage.encoding import decode
from companion.storage.records import ENTRY, unseal
from tests.companion.storage.folders import exported_from, lines_in, phone_at
from tests.party import Party

TRIALS = int(os.environ.get("DAMAGE_TRIALS", "12"))
PAGE = 4096


def flip_a_bit(content, random):
    # Half go into the headers of the file and its pages, which few would hit by chance.
    anywhere, in_a_header = (
        random.randrange(len(content)),
        random.randrange(0, len(content), PAGE) + random.randrange(24),
    )
    content[min(random.choice([anywhere, in_a_header]), len(content) - 1)] ^= 1 << random.randrange(8)


def zero_a_page(content, random):
    start = random.randrange(0, len(content), PAGE)
    content[start : start + PAGE] = bytes(len(content[start : start + PAGE]))


def cut_short(content, random):
    del content[random.randrange(len(content)) :]


@pytest.fixture(scope="module")
def lines_of_games(history):
    """For each (evening, game), the lines written while it was played, as they stand in the files."""
    texts, lines = defaultdict(bytes), defaultdict(list)
    for line in lines_in(history.stopped):
        if (part := unseal(line)).record.kind == ENTRY:
            texts[part.evening, part.place] += part.record.text
            lines[part.evening, part.place].append(line)
    games, game = defaultdict(list), None
    for (evening, place), text in texts.items():
        game = entry.step.game if (entry := decode(text)).step else game
        games[evening, game] += lines[evening, place]
    return games


def games_in(export):
    return {(evening["evening"], game["id"]): game for evening in export for game in evening["games"]}


def visit_every_page(phone, export):
    paths = ["/", "/tv", "/api/state", "/sheets/evenings", "/api/export.csv", "/api/backup.db"]
    paths += [f"/sheets/scores?evening={evening['evening']}" for evening in export]
    paths += [f"/sheets/log?evening={evening}&game={game}" for evening, game in games_in(export)]
    for path in paths:
        with phone.get(path) as response:
            assert response.status_code == 200, path
            assert response.data


@pytest.mark.parametrize("seed", range(TRIALS))
def test_random_damage_is_never_silent_and_costs_only_what_it_touched(history, lines_of_games, tmp_path, seed):
    random = Random(seed)
    folder = shutil.copytree((history.stopped, history.unplugged)[seed % 2], tmp_path / "data")
    paths = sorted(path for path in folder.iterdir() if path.stat().st_size)
    (victim,) = random.choices(paths, [path.stat().st_size ** 0.5 for path in paths])
    (flip_a_bit, zero_a_page, cut_short)[seed % 3](content := bytearray(victim.read_bytes()), random)
    victim.write_bytes(content)
    left = b"".join(path.read_bytes() for path in paths)
    untouched = {game for game, lines in lines_of_games.items() if all(line in left for line in lines)}

    with closing(Party(folder)) as party:
        notices, phone = " ".join(party.state["notices"]), phone_at(party)
        export = phone.get("/api/export.json").json["evenings"]
        visit_every_page(phone, export)
        assert party.box.access.secrets.code == history.code
        assert party.state["game"] == history.state["game"]
        assert export == history.export or "Lost: " in notices
        before, after = games_in(history.export), games_in(export)
        assert after.keys() <= before.keys()
        for game in untouched & before.keys():
            assert after[game] == before[game]
        party.do("set_option", option="tempo", value=60)
        party.let_the_disk_catch_up()
        assert party.box.state()["saved"]
    assert exported_from(folder) == export

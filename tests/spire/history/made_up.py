"""Made-up run files, small enough to work out on paper."""

import gzip
import io
import json
import tarfile
import zipfile
from collections import Counter

STARTER = 5 * ["Strike_G"] + 5 * ["Defend_G"] + ["Survivor", "Neutralize"]


def run_file(floors=20, rooms=None, **fields):
    """A Silent run on which nothing happens. `rooms` maps floors to rooms other than a monster's."""
    rooms = {16: "B", 17: None, 33: "B", 34: None} | (rooms or {})
    return {
        "play_id": "run-1",
        "character_chosen": "THE_SILENT",
        "ascension_level": 0,
        "seed_played": "-42",
        "build_version": "2022-12-18",
        "timestamp": 1_700_000_000,
        "victory": False,
        "killed_by": "Chosen",
        "floor_reached": floors,
        "master_deck": STARTER,
        "relics": ["Ring of the Snake"],
        "path_per_floor": [rooms.get(floor, "M") for floor in range(1, floors + 1)],
        "current_hp_per_floor": [70 - floor for floor in range(1, floors + 1)],
        "max_hp_per_floor": [70] * floors,
        "gold_per_floor": [100 + 10 * floor for floor in range(1, floors + 1)],
        "neow_bonus": "HUNDRED_GOLD",
        "neow_cost": "NONE",
        "card_choices": [],
        "campfire_choices": [],
        "event_choices": [],
        "items_purchased": [],
        "item_purchase_floors": [],
        "items_purged": [],
        "items_purged_floors": [],
    } | fields


def offer(floor, picked="SKIP", not_picked=("Slice", "Blur")):
    return {"floor": floor, "picked": picked, "not_picked": list(not_picked)}


def event(floor, name="Living Wall", **fields):
    return {"floor": floor, "event_name": name, **fields}


def found(floor, relic):
    return {"floor": floor, "key": relic}


def smith(floor, card):
    return {"floor": floor, "key": "SMITH", "data": card}


def deck(*gained, without=()):
    return list((Counter(STARTER) + Counter(gained) - Counter(without)).elements())


def changes(cards):
    """How a deck differs from the starter deck: the cards gained, and the cards gone."""
    held = Counter(map(str, cards))
    return sorted((held - Counter(STARTER)).elements()), sorted((Counter(STARTER) - held).elements())


def write_runs(folder, *ids, **fields):
    folder.mkdir(parents=True, exist_ok=True)
    for play_id in ids:
        run = run_file(play_id=play_id, card_choices=[offer(1)]) | fields
        (folder / f"{play_id}.run").write_text(json.dumps(run))
    return folder


def piece(runs):
    return gzip.compress(json.dumps([{"event": run} for run in runs]).encode())


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()

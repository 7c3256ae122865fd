"""Made-up run files of Slay the Spire 2, with the game's own quirks."""

import json
from random import Random

STARTER = 4 * ["STRIKE_REGENT"] + 4 * ["DEFEND_REGENT"] + ["VENERATE"]
STEAM_IDS = (76561198000000001, 76561198000000002)
TASTE = {f"CARD_{letter}": worth / 2 for worth, letter in enumerate("ABCDEFGH", -3)}  # log odds against Skip


def card(text, floor=None):
    logged = {"id": f"CARD.{text.removesuffix('+')}"} | ({"current_upgrade_level": 1} if text.endswith("+") else {})
    return logged | ({"floor_added_to_deck": floor} if floor else {})


def floor(choices="", room="monster", *, gained=(), removed=(), relics=(), hp=50, **others):
    """`choices` is as logged, with a star on each pick: "*GLOW CHARGE ORBIT"."""
    return {"room": room, "choices": choices.split(), "gained": gained, "removed": removed, "relics": relics} | {
        "others": {"current_hp": hp, "max_hp": 75} | others
    }


def run_file(*seats, characters=("REGENT", "SILENT"), **fields):
    """Each seat is a list of floors, which follow Neow's."""
    ids = STEAM_IDS[: len(seats)] if len(seats) > 1 else [1]
    seats = [[floor(room="event"), *floors] for floors in seats]
    points = [{"rooms": [{"room_type": one["room"]}], "player_stats": []} for one in seats[0]]
    players = []
    for id_, character, floors in zip(ids, characters, seats, strict=False):
        deck, relics = [card(name, 1) for name in STARTER], [{"id": "RELIC.DIVINE_RIGHT", "floor_added_to_deck": 1}]
        for number, (point, one) in enumerate(zip(points, floors, strict=True), 1):
            gained = [*one["gained"], *(name[1:] for name in one["choices"] if name[0] == "*")]
            deck += [card(name, number) for name in gained]
            removed = [next(held for held in deck if held["id"] == card(name)["id"]) for name in one["removed"]]
            for lost in removed:
                deck.remove(lost)
            relics += [{"id": f"RELIC.{name}", "floor_added_to_deck": number} for name in one["relics"]]
            stats = {
                "player_id": id_,
                "card_choices": [
                    {"card": card(name.lstrip("*"), number if name[0] == "*" else None), "was_picked": name[0] == "*"}
                    for name in one["choices"]
                ],
                "cards_gained": list(map(card, gained)),
                "cards_removed": removed,
                "relic_choices": [{"choice": f"RELIC.{name}", "was_picked": True} for name in one["relics"]],
            }
            point["player_stats"].append({name: value for name, value in stats.items() if value} | one["others"])
        players.append({"id": id_, "character": f"CHARACTER.{character}", "deck": deck, "relics": relics})
    return {
        "ascension": 0,
        "build_id": "v0.99.1",
        "game_mode": "standard",
        "map_point_history": [points],
        "modifiers": [],
        "players": players,
        "run_time": 1000,
        "schema_version": 8,
        "seed": "SEED",
        "start_time": 1_772_000_000,
        "win": False,
    } | fields


def write(folder, *runs):
    folder.mkdir(parents=True, exist_ok=True)
    for run in runs:
        (folder / f"{run['start_time']}.run").write_text(json.dumps(run, indent=2), encoding="utf-8")
    return folder


def played(count, taste=TASTE, seed=0, rewards=10, **fields):
    """Runs of a player who picks by a softmax over `taste`, a mapping or a function of the card and those taken."""
    random, runs = Random(seed), []
    for number in range(count):
        floors, held = [], []
        for _ in range(rewards):
            offer = random.sample(list(TASTE), 3)
            worths = [taste(name, held) if callable(taste) else taste[name] for name in offer]
            [taken] = random.choices([*offer, None], [2.718281828**worth for worth in [*worths, 0]])
            held.append(taken)
            floors.append(floor(" ".join([f"*{taken}"] * bool(taken) + [name for name in offer if name != taken])))
        runs.append(run_file(floors, start_time=1_772_000_000 + 10_000 * seed + number, **fields))
    return runs

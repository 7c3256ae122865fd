"""A recorded run of the first game as a `RunLog`, and what its page says of each floor."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from playproof.base.text import counted
from playproof.spire.content.acts import ACT_FLOORS, TOP_ASCENSION
from playproof.spire.history import vitals
from playproof.spire.history.rebuilding import act_of, holdings_at
from playproof.spire.history.runs import RecordedRun
from playproof.spire.history.timeline import ENTERING, decisions, offered
from playproof.spire.review.logs import BOSS, FloorLog, FloorNote, Game, Offer, RunLog
from playproof.spire.review.names import as_written, encounter_name, event_name, item_name, items, neow_name
from playproof.spire.rng import seed_text
from playproof.spire.runfile.record import NO_CARD, EventChoice, RunRecord
from playproof.spire.runfile.spelling import CARD_ID
from playproof.spire.series import SpireGame

FIRST_GAME = Game(
    number=SpireGame.FIRST,
    title="Slay the Spire",
    peers="experts",
    peers_ascension=TOP_ASCENSION,
    peers_play="at Ascension 20",
    credit="The experts are strong players going for the Heart at Ascension 20, whose runs MaT1g3R/Slay-the-Spire-data "
    "publishes (Apache-2.0).",
    encounter_name=encounter_name,
    item_name=item_name,
    gifts="Neow's gifts",
    gift_name=neow_name,
)
_FORBID_RESTING = frozenset({"Coffee Dripper", "Mark of the Bloom"})
_CAMPFIRES = {
    "REST": "Rested",
    "SMITH": "Upgraded {}",
    "PURGE": "Removed {}",
    "LIFT": "Lifted",
    "DIG": "Dug",
    "RECALL": "Took the Ruby Key",
}


def log_of(run: RecordedRun) -> RunLog:
    record = run.record
    choices = decisions(record.card_choices) if record.unlogged_changes is None else record.card_choices
    cards = []
    for choice in choices:
        shown = [CARD_ID[card] for card in offered(choice)]
        taken = -1 if choice.picked in NO_CARD else shown.index(CARD_ID[choice.picked])
        cards += [Offer(card, place == taken) for place, card in enumerate(shown)]
    relics = [Offer(chest.picked, True) for chest in record.boss_relics if chest.picked]
    relics += [Offer(relic, False) for chest in record.boss_relics for relic in chest.not_picked]
    return RunLog(
        game=FIRST_GAME,
        id=run.id,
        character=run.character.value,
        label=run.character.label,
        ascension=run.ascension,
        victory=run.victory,
        heart_kill=run.heart_kill,
        abandoned=run.abandoned,
        floor=run.floor,
        killed_by=run.killed_by,
        timestamp=run.timestamp,
        deck_exact=run.deck_exact,
        floors=list(_floors(run, record)),
        deck=record.master_deck,
        card_ids=frozenset(CARD_ID[card] for card in record.master_deck),
        relics=record.relics,
        card_offers=cards,
        boss_relics=relics,
        gifts=[record.neow_bonus] if record.neow_bonus else [],
    )


def _floors(run: RecordedRun, record: RunRecord) -> Iterator[FloorLog]:
    fights = defaultdict(list)
    for fight in record.damage_taken[:-1] if record.quit_in_fight else record.damage_taken:
        if fight.enemies and fight.damage >= 0:
            fights[fight.floor].append(fight)
    campfires = {rest.floor: rest.key for rest in record.campfire_choices}
    potions = Counter(record.potions_floor_usage)
    removals = Counter([*record.items_purged_floors, *(floor for floor, key in campfires.items() if key == "PURGE")])
    removals.update(event.floor for event in record.event_choices for _ in event.cards_removed)
    numbers = range(1, run.floor + 1)
    asked = [floor for floor in numbers if floor in campfires or record.room(floor) == BOSS]
    held = {one[0]: one[1:] for one in holdings_at(record, ENTERING, asked, final_deck=True)} if asked else {}
    for floor in numbers:
        came, most, _ = vitals.on_entering(record, floor)
        hp, max_hp, gold = vitals.on_leaving(record, floor)
        deck, relics = (ids.split(",") if ids else [] for ids in held.get(floor, ("", "")))
        if floor in campfires:
            came = vitals.at_rest_site(came, most, len(deck), relics)
        yield FloorLog(
            floor=floor,
            act=act_of(record, floor),
            room=record.room(floor) or "",
            came_with=max(came, 0),
            came_with_max=most,
            hp=0 if floor == run.floor and run.killed_by else max(hp, 0),
            max_hp=max_hp,
            gold=gold,
            fights=[(fight.enemies or "", capped(fight.damage, came, most)) for fight in fights.get(floor, ())],
            campfire=campfires.get(floor, ""),
            could_rest=floor in campfires and _FORBID_RESTING.isdisjoint(relics),
            potions=potions[floor],
            removals=removals[floor],
            cards=len(deck),
        )


def capped(damage: int, hp: int, max_hp: int) -> int:
    """Blasphemy's death is logged as 99,999 damage, which would swamp every mean. It counts as the HP that was held."""
    return damage if damage <= 3 * max_hp else max(hp, 0)


def about(run: RecordedRun) -> dict[str, str]:
    """Figures for the run's page, by label."""
    record = run.record
    hours, minutes = divmod(max(record.playtime, 0) // 60, 60)
    time = f"{hours}h {minutes:02}m" if hours else f"{minutes} min"
    values = {"Score": f"{record.score:,}" if record.score else "", "Time": time if record.playtime else ""}
    return values | {"Seed": "" if run.seed is None else seed_text(run.seed)}


def caveats(run: RecordedRun) -> list[str]:
    """Reasons to trust this run's judgements less."""
    found = []
    if not run.deck_exact:
        found.append(
            "The deck could not be rebuilt exactly: replaying the log does not end in the final deck, so some choices "
            "are judged with a card or an upgrade wrong."
        )
    elif not run.deck_exact_from_log:
        found.append(
            "The log leaves out some changes to this deck. The final deck shows what they were but not always when, "
            "so the deck may not be exact on every floor."
        )
    if run.build.startswith("201"):
        found.append("The run is from a build before 2020, and many cards have changed since.")
    return found


def floor_notes(run: RecordedRun) -> dict[int, FloorNote]:
    record = run.record
    cost = f", for {neow_name(record.neow_cost)}" if record.neow_cost not in ("", "NONE") else ""
    notes = {0: FloorNote("Neow", [f"{neow_name(record.neow_bonus)}{cost}"] if record.neow_bonus else [])}
    for floor in range(1, run.floor + 1):
        fights = [fight for fight in record.damage_taken if fight.floor == floor and fight.enemies]
        events = [event for event in record.event_choices if event.floor == floor]
        facts = [f"{fight.damage:,} damage in {counted(fight.turns, 'turn')}" for fight in fights]
        facts += dict.fromkeys(fact for event in events for fact in _event_facts(event))
        met = [event_name(event.event_name) for event in events] + [encounter_name(one.enemies or "") for one in fights]
        notes[floor] = FloorNote(", ".join(dict.fromkeys(met)), [*facts, *_floor_facts(record, floor)])
    return notes


def _event_facts(event: EventChoice) -> Iterator[str]:
    if event.player_choice:
        yield f"Chose “{as_written(event.player_choice)}”"
    for verb, ids in (
        ("Gained", event.cards_obtained + event.relics_obtained + event.potions_obtained),
        ("Lost", event.cards_removed + event.relics_lost),
        ("Transformed", event.cards_transformed),
        ("Upgraded", event.cards_upgraded),
    ):
        if ids:
            yield f"{verb} {items(map(item_name, ids))}"


def _floor_facts(record: RunRecord, floor: int) -> Iterator[str]:
    for rest in record.campfire_choices:
        if rest.floor == floor:
            yield _CAMPFIRES.get(rest.key, "{}").format(item_name(rest.data))
    chests = [(ACT_FLOORS * act, chest.picked) for act, chest in enumerate(record.boss_relics, 1) if chest.picked]
    for verb, dated in (
        ("Took", chests),
        ("Found", [(one.floor, one.key) for one in record.relics_obtained + record.potions_obtained]),
        ("Bought", zip(record.item_purchase_floors, record.items_purchased, strict=False)),
        ("Removed", zip(record.items_purged_floors, record.items_purged, strict=False)),
    ):
        if names := [item_name(item) for at, item in dated if at == floor]:
            yield f"{verb} {items(names)}"
    if drunk := record.potions_floor_usage.count(floor):
        yield f"Used {counted(drunk, 'potion')}"

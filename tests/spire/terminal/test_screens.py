import io
import random

from rich.console import Console

from playproof.spire.content.characters import Character
from playproof.spire.content.vocabulary import Place
from playproof.spire.game import Game, Sight
from playproof.spire.rng import Stream
from playproof.spire.run.events import EVENTS
from playproof.spire.run.fights import StartFight
from playproof.spire.run.map import Room
from playproof.spire.terminal import menus, screens, words
from playproof.spire.terminal.changes import changes
from playproof.spire.terminal.maps import map_lines
from tests.spire.host.driving import in_fight
from tests.spire.run.playing import enter, give, meet, new_run


def drawn(sight, width=80):
    console = Console(file=io.StringIO(), width=width)
    console.print(*screens.screen(sight))
    return console.file.getvalue()


def test_screens_do_not_change_when_all_that_is_hidden_does():
    game, dice = Game(new_run(max_hp=500, hp=500)), random.Random(1)
    for step in range(60):
        twin = Sight(game.run.redrawn(Stream(step)).view(), game.fight and game.fight.imagine(step).view())
        assert drawn(twin) == drawn(game.sight)
        game.step(dice.choice(game.sight.moves))


def test_a_fight_shows_the_intent_unless_runic_dome_hides_it():
    assert "attack 11" in drawn(Game(give(new_run(), StartFight("Jaw Worm"))).sight)  # it always opens with Chomp
    hidden = drawn(Game(give(new_run("Runic Dome"), StartFight("Jaw Worm"))).sight)
    assert "intent hidden" in hidden
    assert "incoming" not in hidden


def test_no_screen_shows_a_python_value_or_cuts_text_short():
    runs = [meet(new_run("Golden Idol"), event) for event in EVENTS] + [enter(new_run(), room) for room in Room]
    for run in runs:
        text = drawn(Game(run).sight, width=60)
        assert "=" not in text
        assert "\N{HORIZONTAL ELLIPSIS}" not in text


def test_the_map_has_every_room_on_its_floor():
    view = new_run(act=2).view()
    rows = [line.plain.split() for line in map_lines(view)][::-2]
    assert rows == [
        [str(18 + y), *(node.room.value + "*" * node.burning for node in view.map.row(y))] for y in range(16)
    ]


def fighting(who, deck, **start):
    return Game(in_fight("Jaw Worm", deck, who=who, **start).run)


def typed(game, line):
    """What the terminal says of the move."""
    before, (move,) = game.sight, menus.find(line, game.sight).moves
    game.step(move)
    return words.move(move, before), changes(before, move, game.sight)


def test_orbs_are_shown_with_focus_counted_and_the_empty_slots():
    game = fighting(Character.DEFECT, "5x Darkness+", relics=["Cracked Core", "DataDisk"])
    assert typed(game, "darkness")[1] == ["orbs now Lightning 4/9, Dark 7/13, empty"]
    assert "Lightning 4/9, Dark 7/13, empty" in drawn(game.sight)


def test_the_stance_is_shown_and_each_change_of_it_is_told():
    game = fighting(Character.WATCHER, "3x Crescendo, 2x Empty Body")
    assert typed(game, "crescendo")[1] == ["you enter Wrath"]
    assert ("In Wrath" in drawn(game.sight), "22 incoming" in drawn(game.sight)) == (True, True)
    assert "you leave Wrath" in typed(game, "empty body")[1]


def test_a_card_that_draws_itself_back_is_told():
    game = fighting(Character.WATCHER, "Rushdown, Eruption")
    typed(game, "rushdown")
    assert "into hand: Eruption" in typed(game, "eruption")[1]


def test_a_scry_lists_the_top_card_first_and_the_cards_kept_stay_in_sight():
    game = fighting(Character.WATCHER, "3x Third Eye, Halt, Wallop, Prostrate, Smite, Weave, Pray, Study, Alpha, Beta")
    typed(game, "third eye")
    first, second, third = map(words.card_name, game.fight.pile(Place.DRAW)[:-4:-1])
    assert [entry.label for entry in menus.menu(game.sight)] == [first, second, third, "Keep the rest"]
    assert [typed(game, line)[0] for line in ("2", "e")] == [f"Discard {second}", "Keep the rest"]
    assert f"Next to be drawn: {first}, {third}" in drawn(game.sight)


def test_what_wish_offers_is_shown_as_a_choice_and_not_as_cards_to_play():
    game = fighting(Character.WATCHER, "5x Wish")
    typed(game, "wish")
    assert "Unplayable" not in drawn(game.sight)
    assert typed(game, "fame") == ("Choose Fame and Fortune", ["+25 gold (124)"])

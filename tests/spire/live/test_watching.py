"""`watch`: the advice on each save, what the player can say of it, and the page in a real browser."""

import html
import http.client
import json
import random
import re
import shutil
import signal
import time

import pytest

from benchmarks.spire.save_writer import SavingRun
from playproof import spire
from playproof.base.errors import InputError
from playproof.spire.advice.adviser import Adviser
from playproof.spire.advice.goals import keys_out_of_reach
from playproof.spire.content.characters import Character
from playproof.spire.live import server
from playproof.spire.live.watching import Coach
from playproof.spire.protocol.saves import screens
from playproof.spire.protocol.saves.file import read_save
from playproof.spire.protocol.saves.runs import run_of
from playproof.spire.run.events import EVENTS
from playproof.spire.run.options import Choice
from playproof.spire.run.profile import Profile
from playproof.spire.run.state import Phase
from tests.spire.live.browser import Browser
from tests.spire.live.child import Child
from tests.spire.protocol import saves
from tests.spire.run.playing import finish


class Player:
    """At the page, without a browser."""

    def __init__(self, adviser):
        self.coach = Coach(adviser, None, self._show, pytest.fail)

    def _show(self, panel):
        self.panel = panel

    def saves(self, save):
        self.coach.on_save(save)
        return self

    def says(self, action, step=0, value="", panel=None):
        panel = panel or re.search(r'data-panel="(\w+)"', self.panel)[1]
        self.coach.on_input(json.dumps({"panel": panel, "action": action, "step": step, "value": str(value)}).encode())
        return self

    @property
    def steps(self):
        return self.coach.steps

    @property
    def text(self):
        return html.unescape(re.sub(r'data-panel="\w+"', "", self.panel))


@pytest.fixture(scope="module")
def adviser():
    return Adviser()


@pytest.fixture
def player(adviser):
    return Player(adviser)


def simulated(is_wanted):
    fields, run = saves.first_simulated(is_wanted)
    return saves.save_of(fields, run.character)


def test_the_page_of_each_real_save_is_the_same_whatever_its_future(shared, player):
    dice, kinds = random.Random(0), set()
    for path in saves.real_paths(shared):
        save = read_save(path)
        first = run_of(save)
        if (kind := (first.phase, first.room)) in kinds:
            continue
        kinds.add(kind)
        page = player.saves(save).text
        assert player.steps[-1].view.phase in (Phase.MAP, Phase.FIGHT)
        assert player.saves(saves.save_of(saves.scrambled(saves.fields_of(path), first, dice), path.stem)).text == page
    assert len(kinds) == 10


@pytest.mark.parametrize("character", Character)
def test_every_character_is_advised_on_neow_and_then_on_the_route(player, character):
    player.saves(saves.save_of(SavingRun(character, 5, ascension=20).saved, character))
    first, last = player.steps[0], player.steps[-1]
    assert (first.view.phase, len(first.options), len(last.advice.route.path)) == (Phase.NEOW, 4, 16)
    assert "Neow offers two gifts" in player.text
    assert len(player.says("greeting").steps[0].options) == 2


def test_the_route_is_judged_after_the_choice_that_the_player_reports(shared, player):
    rest = player.saves(read_save(saves.real_path(shared, "run-3/floor-13-entered"))).steps[0]
    resting = next(place for place, one in enumerate(rest.options) if isinstance(one, Choice) and one.name == "Rest")
    smithing = next(place for place, one in enumerate(rest.options) if not isinstance(one, Choice))
    assert player.says("choice", 0, resting).steps[-1].view.hp == rest.view.hp + 21
    assert player.says("choice", 0, smithing).steps[-1].view.hp == rest.view.hp
    assert "You chose" in player.text
    assert "You chose" not in player.says("undo").text


def test_the_route_supposes_all_of_the_advised_purchases_and_a_reported_one_opens_the_shop_again(player):
    fields, run = saves.first_simulated(lambda run: run.phase is Phase.SHOP and run.floor < 5)
    player.saves(saves.save_of(fields | {"gold": 55}, run.character))
    shop, *later = player.says("offer", 0, "Shuriken 10, Vajra 20, Orichalcum 25").steps
    assert len(shop.advice.basket) == player.panel.split("Then: ")[0].count('class="picked') == 3
    assert ([step.view.phase for step in later], later[0].view.gold) == ([Phase.MAP], shop.view.gold - 55)
    again = player.says("choice", 0, [ware.price for ware in shop.advice.options].index(20)).steps[1]
    assert (again.view.phase, shop.view.gold - again.view.gold, "Vajra" in again.view.relics) == (Phase.SHOP, 20, True)


def test_a_potion_that_is_taken_onto_a_full_belt_replaces_the_one_that_the_advice_names(player):
    fields, run = saves.first_simulated(lambda run: run.phase is Phase.REWARDS)
    full = {"potions": ["Fire Potion", "Block Potion"], "combat_rewards": [{"type": "POTION", "id": "FairyPotion"}]}
    number, step = next(
        (number, step)
        for number, step in enumerate(player.saves(saves.save_of(fields | full, run.character)).steps)
        if step.view.phase is Phase.REWARDS
    )
    place, fairy = next((place, one) for place, one in enumerate(step.advice.options) if one.id == "FairyPotion")
    (kept,) = set(player.says("choice", number, place).steps[-1].view.potions) - {"FairyPotion"}
    assert {kept, fairy.remark.removeprefix("in place of ")} == set(full["potions"])


def test_every_event_leads_on_to_the_route_or_to_a_fight(player):
    player.saves(simulated(lambda run: run.phase is Phase.EVENT))
    for event in EVENTS:
        assert player.says("event", value=event).steps[-1].view.phase in (Phase.MAP, Phase.FIGHT), event


def test_an_engine_of_another_character_says_so_on_the_page(tmp_path):
    (tmp_path / "list.txt").write_text("Footwork\nBackflip")
    shown = []
    coach = Coach(Adviser(str(tmp_path / "list.txt")), None, shown.append, lambda _: None)
    for character in (Character.DEFECT, Character.SILENT):
        coach.on_save(saves.save_of(SavingRun(character, 5).saved, character))
    assert ["not for the Defect" in panel for panel in shown] == [True, False]


def test_a_click_on_a_panel_that_is_out_of_date_does_nothing(player):
    page = player.saves(simulated(lambda run: run.phase is Phase.REST)).panel
    assert player.says("choice", 0, 1, panel="old").panel == page


@pytest.mark.parametrize(
    "said", [("choice", 99, 0), ("choice", 0, 99), ("choice", 0, -1), ("offer", 0, "Slice"), ("event", 0, "x"), ("x",)]
)
def test_input_that_no_button_sends_is_refused(player, said):
    page = player.saves(simulated(lambda run: run.phase is Phase.REST)).panel
    with pytest.raises(InputError):
        player.says(*said)
    assert player.panel == page


def test_another_event_can_be_named(shared, player):
    player.saves(read_save(saves.real_path(shared, "run-2/floor-11-entered"))).says("event", value="Big Fish")
    assert {option.name for option in player.steps[0].options} == {"Banana", "Donut", "Box"}


def test_ascension_20_goes_for_the_heart_until_the_player_says_otherwise(player):
    saves_of_a_run = [saves.save_of(fields, "IRONCLAD") for fields, _ in saves.simulated(Character.IRONCLAD, 0, 20)]
    assert player.saves(saves_of_a_run[0]).steps[0].view.acts == 4
    assert "Aim for the Heart" in player.says("goal", value=3).text
    assert player.saves(saves_of_a_run[1]).steps[0].view.acts == 3
    assert player.says("goal", value=4).steps[0].view.acts == 4


def test_the_heart_is_no_goal_for_a_run_that_cannot_get_its_keys(shared, player):
    player.saves(read_save(saves.real_path(shared, "run-1/floor-49-entered")))  # with only the Sapphire Key
    assert "the Act 3 boss as the goal (the Emerald Key is out of reach)" in player.text
    assert (player.steps[0].view.acts, "Aim for" in player.text) == (3, False)
    fields, _ = saves.simulated(Character.IRONCLAD, 0, 20)[0]
    assert player.saves(saves.save_of(fields | {"is_final_act_on": False}, "IRONCLAD")).steps[0].view.acts == 3


def test_a_run_that_went_on_to_the_heart_was_never_told_that_it_could_not():
    written = [(saves.save_of(fields, run.character), run) for fields, run in saves.every_simulated()]
    to_the_heart = {save.seed for save, _ in written if save.act == 4}
    views = [run_of(save).view() for save, _ in written if save.act == 3 and save.seed in to_the_heart]
    assert (len(views) > 0, [view.floor for view in views if keys_out_of_reach(view)]) == (True, [])


def test_cards_from_a_phones_save_are_in_doubt_until_they_are_typed(shared, player):
    assert "mobile version" not in player.saves(read_save(saves.real_path(shared, "run-3/floor-03-won"))).text
    assert "mobile version" in player.saves(read_save(saves.real_path(shared, "run-2/floor-07-won"))).text
    assert "mobile version" not in player.says("offer", 0, "Bane, Prepared, Dodge and Roll").text


def test_match_and_keep_shows_no_card_until_the_player_types_it(player):
    player.saves(simulated(lambda run: run.phase is Phase.EVENT)).says("event", value="Match and Keep!")
    assert (player.steps[0].options, "<textarea" in player.text) == ((), True)
    assert player.says("offer", 0, "Regret, Apotheosis").steps[0].advice.verdict == "Match Apotheosis."


def test_the_next_acts_map_is_shown_only_once_the_player_sees_it(player):
    player.saves(simulated(lambda run: run.phase is Phase.BOSS_RELICS))
    assert ('class="map"' in player.text, {step.view.act for step in player.steps}) == (False, {1})
    assert "Next elite" not in player.text
    assert "Potion after a fight</th><td><span>40%" in player.text
    skip = [option.id for option in player.steps[0].advice.options].index("Skip")
    assert player.says("choice", 0, skip).steps[-1].view.act == 2
    assert player.says("undo").steps[-1].view.act == 1
    player.says("next map")
    assert ('class="map"' in player.text, player.steps[-1].view.act) == (True, 2)


@pytest.mark.parametrize("corrected", [True, False])
def test_one_offer_teaches_the_level_of_a_profile_with_locked_cards(player, corrected):
    run, offers = SavingRun(Character.SILENT, 1, profile=Profile(unlocks=(5, 0, 5, 5))), []
    while len(offers) < 2:
        if run.phase is not Phase.FIGHT:
            run.step(screens.settled(run).options()[-1] if run.phase is Phase.CARDS else run.options()[0])
            continue
        shown = screens.settled(finish(run)).situation().cards
        offers.append(player.saves(saves.save_of(run.saved)).steps[0].view.situation.cards == shown)
        if corrected:
            player.says("offer", 0, ", ".join(card.id for card in shown))
            run.log = [fact for fact in run.log if fact.field != "card_choices"]
            run.step(run.options()[-1])  # unopened, so that the next save does not log it
    assert offers == [False, True]


def test_advise_takes_a_save(shared, cli):
    path = saves.real_path(shared, "run-6/floor-01-won")
    advice = cli("spire", "advise", "--state", path, "--json").json
    assert {option["id"] for option in advice["options"]} == {"FollowUp", "JustLucky", "FlyingSleeves", "Skip"}
    assert advice["notes"][0].startswith("Then: ")
    assert (advice["route"]["here"][1], len(advice["route"]["path"])) == (0, 15)
    assert any(note.startswith("Potion after a fight: ") for note in advice["notes"])
    assert spire.advise(path).verdict == advice["verdict"]


def post(port, origin, body=b"{}", host=None):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    headers = {"Host": host or f"127.0.0.1:{port}"} | ({"Origin": origin} if origin else {})
    connection.request("POST", "/input", body, headers)
    with connection.getresponse() as reply:
        return reply.status


def test_input_is_taken_from_the_page_itself_and_from_nowhere_else():
    taken = []
    with server.serve(0, "") as served:
        port, own = served.port, served.url.removesuffix("/")
        assert post(port, own) == 404  # as under `live`, whose page has no buttons
        served.on_input = taken.append
        for origin in (None, "null", "http://other.invalid", "http://127.0.0.1:1", f"{own}.invalid"):
            assert post(port, origin) == 403
        assert post(port, f"http://other.invalid:{port}", host=f"other.invalid:{port}") == 403
        assert post(port, own, b" " * 9000) == 413
        assert (taken, post(port, own), taken) == ([b"{}"], 200, [b"{}"])


def test_the_page_follows_the_saves_and_takes_a_correction_in_a_browser(shared, chromium, tmp_path):
    folder = tmp_path / "saves"
    folder.mkdir()
    names = "[...document.querySelector('ol').querySelectorAll('h2')].map(name => name.textContent).sort()"

    def type_in(text):
        browser.value("document.querySelector('.correction').open = true; document.querySelector('textarea').select()")
        browser.call("Input.insertText", text=text)
        browser.value("document.querySelector('form button').click()")

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job would pass on ignoring it
    with Browser(chromium, tmp_path / "profile") as browser, Child(folder, "--port", 0, verb="watch") as child:
        while not (found := re.search(r"http://127\.0\.0\.1:\d+/", child.stderr)):
            assert child.process.poll() is None, child.stderr
            time.sleep(0.05)
        browser.call("Page.navigate", url=found[0])
        browser.wait_for("Waiting for the game to save.")

        save = folder / "THE_SILENT.autosave"
        shutil.copyfile(saves.real_path(shared, "run-2/floor-07-won"), save)
        before = save.read_bytes(), save.stat().st_mtime_ns
        browser.wait_for("Floor 7")
        assert child.line().startswith("Floor 7: ")
        assert browser.value("document.querySelectorAll('.map g.advised').length") == 16 - 7
        for width, scheme in [(340, "dark"), (1280, "light")]:
            browser.emulate(width, 720, scheme)
            assert browser.value("document.documentElement.scrollWidth") <= width

        type_in("<b>Bain</b>")
        browser.wait_for("Unknown card '<b>Bain</b>'")
        type_in("Bane, Prepared, Dodge and Roll")
        browser.wait_for("Undo my changes")
        assert browser.value(names) == ["Bane", "Dodge and Roll", "Prepared", "Skip"]
        browser.value("document.querySelector('li button').click()")
        browser.wait_for("You chose")

        assert (list(folder.iterdir()), (save.read_bytes(), save.stat().st_mtime_ns)) == ([save], before)
        save.unlink()
        browser.wait_for("The run is over.")
        child.process.send_signal(signal.SIGINT)
        assert (child.process.wait(60), "Traceback" in child.stderr) == (130, False)

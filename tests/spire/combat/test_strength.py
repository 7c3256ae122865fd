"""The default search with the Silent's starting deck, against what people do on the first floor."""


def fight(cli, encounter, *options):
    return cli("spire", "fight", encounter, *options, "--jobs", 1, "--json").json


def test_it_never_loses_to_a_cultist(cli):
    assert fight(cli, "Cultist", "--fights", 10_000)["win_rate"] == 1


def test_at_ascension_20_a_cultist_costs_it_no_more_hp_than_it_costs_people_from_17(cli):
    assert fight(cli, "Cultist", "--ascension", 20, "--fights", 4000)["mean_hp_lost"] <= 4.1

import pytest

from playproof.spire.history.loading import load_history
from tests.spire.history.made_up import write_runs

NEW_YEAR_2023 = 1_672_531_200


@pytest.fixture
def runs(tmp_path):
    folder = tmp_path / "runs"
    write_runs(folder / "ann", "a", timestamp=NEW_YEAR_2023 - 1, build_version="2019-01-03v3", ascension_level=20)
    write_runs(folder / "ann", "b", timestamp=NEW_YEAR_2023 + 86_400, victory=True, ascension_level=17)
    write_runs(folder / "anna", "c", timestamp=NEW_YEAR_2023, character_chosen="IRONCLAD", build_version="2020-07-30")
    return folder


def test_json_has_the_counts(cli, runs, tmp_path):
    write_runs(runs, "daily", is_daily=True)
    result = cli("spire", "import", runs, runs / "ann/*.run", "-o", tmp_path / "store", "--json").json
    assert result == {"runs": 3, "picks": 3, "duplicates": 2, "skipped": {"daily": 1}}


def test_the_summary_names_a_file_for_each_reason(cli, runs, tmp_path):
    (runs / "[red]1.run").write_text("{")
    result = cli("spire", "import", runs, "-o", tmp_path / "store")
    assert "Added 3 runs" in result.out
    assert "1 damaged, such as runs/[red]1.run" in result.out


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("--character silent", "ab"),
        ("--character 铁甲战士", "c"),
        ("--ascension 20", "a"),
        ("--ascension A17+", "ab"),
        ("--ascension 0-17", "bc"),
        ("--wins-only", "b"),
        ("--source ann", "ab"),
        ("--source runs\\ANNA --source nobody", "c"),
        ("--source an*", "abc"),
        ("--since 2023-01-01", "bc"),
        ("--until 2023/1/1", "ac"),
        ("--build 2019", "a"),
        ("--build 2020-07-30..", "bc"),
        ("--build ..2020", "ac"),
        ("--last 2", "bc"),
        ("--last 1 --until 2023-01-01", "c"),
    ],
)
@pytest.mark.parametrize("from_store", [False, True])
def test_filters(cli, runs, tmp_path, options, kept, from_store):
    source = runs
    if from_store:
        cli("spire", "import", runs, "-o", source := tmp_path / "all")
    result = cli("spire", "import", source, "-o", tmp_path / "store", "--json", *options.split()).json
    assert "".join(run.id for run in load_history([tmp_path / "store"]).runs) == kept
    assert result["skipped"].get("filtered", 0) == 3 - len(kept)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--character slient", "Did you mean 'silent'"),
        ("--ascension 21", "0 to 20"),
        ("--ascension 9-3", "0 to 20"),
        ("--since 01/02/2024", "year, the month and the day"),
        ("--since 2024-01-01 --until 2023-01-01", "Swap"),
        ("nowhere", "no such file"),
    ],
)
def test_bad_options_get_one_clear_line(cli, runs, tmp_path, options, cause):
    result = cli("spire", "import", runs, "-o", tmp_path / "store", *options.split())
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert cause in result.err


def test_a_damaged_file_is_an_error_when_it_is_alone_or_with_strict(cli, runs, tmp_path):
    (runs / "bad.run").write_text('{"play_id": ')
    for arguments in ([runs / "bad.run"], [runs, "--strict"]):
        result = cli("spire", "import", *arguments, "-o", tmp_path / "store")
        assert result.status == 2
        assert "bad.run: its JSON is cut short" in result.err

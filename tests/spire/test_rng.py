import pytest
from hypothesis import given
from hypothesis import strategies as st

from playproof.base.errors import InputError
from playproof.spire.rng import Stream, java_shuffle, parse_seed, round_half_up, seed_text, signed, times

seeds = st.integers(-(2**63), 2**63 - 1)


def test_seed_text_is_base_35_without_the_letter_o():
    assert [seed_text(seed) for seed in (0, 23, 24, 35, 35**2 + 34)] == ["0", "N", "P", "10", "10Z"]


def test_seed_reads_as_typed_in_the_game():
    assert parse_seed(" test ") == 1218623
    assert parse_seed("1O") == 35


@given(seeds)
def test_seed_text_round_trips(seed):
    assert parse_seed(seed_text(seed)) == seed


@pytest.mark.parametrize("text", ["", " ", "-5", "A B", "种子", "ß"])
def test_bad_seed_is_refused(text):
    with pytest.raises(InputError, match="not a seed"):
        parse_seed(text)


@given(seeds)
def test_signed_and_unsigned_seeds_are_the_same_seed(seed):
    assert signed(seed % 2**64) == seed
    assert Stream(seed) == Stream(seed % 2**64)


def test_seed_zero_does_not_stall():
    assert Stream(0) == Stream(2**63)
    assert Stream(0).word() != 0


@given(seeds)
def test_every_draw_takes_one_word(seed):
    stream, skipped = Stream(seed), Stream(seed)
    assert 3 <= stream.between(3, 5) <= 5
    assert 0 <= stream.fraction() < 1
    stream.coin()
    stream.shuffle(list(range(20)))
    skipped.skip_to(4)
    assert stream == skipped


def test_a_copy_is_independent():
    stream = Stream(7)
    twin = stream.copy()
    assert [stream.word(), stream.word()] == [twin.word(), twin.word()]


def test_shuffle_is_javas():
    # new Random(42) gives nextInt(10) = 0, so the first swap sends item 0 to the end.
    items = list(range(10))
    java_shuffle(items, 42)
    assert items[-1] == 0
    assert sorted(items) == list(range(10))


def test_arithmetic_is_javas():
    assert int(times(90, 0.7)) == 63  # doubles give 62.99999999999999
    assert [round_half_up(half) for half in (0.5, 1.5, 2.5)] == [1, 2, 3]

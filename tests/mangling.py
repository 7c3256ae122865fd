"""A seeded fuzz of text files. It starts from good files, so it reaches deep into a parser."""

from random import Random


def mangled(samples, pieces, *, count):
    """So many texts, each a sample in which a few stretches are cut out or replaced by `pieces`."""
    random = Random(0)
    for _ in range(count):
        text = random.choice(samples)
        for _ in range(random.randint(1, 3)):
            start = random.randint(0, len(text))
            end = start + random.choice([0, 0, 1, 5, 1000])
            text = text[:start] + "".join(random.choices(pieces, k=random.randint(0, 4))) + text[end:]
        yield text

"""The Defect's cards."""

from playproof.spire.content.cards.card import Card

CARDS: list[Card] = []

"""The simulator in the game's place: it speaks CommunicationMod to a bot that was written for the real game."""

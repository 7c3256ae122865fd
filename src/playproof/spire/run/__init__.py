"""A run outside its fights: the map, rewards, shops, rests and events."""

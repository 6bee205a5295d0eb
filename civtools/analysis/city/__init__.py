"""The city screen: what a city makes, how its people feel, and why."""

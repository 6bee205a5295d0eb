"""The city screen: a city's output, its citizens' mood, and remedies for disorder."""

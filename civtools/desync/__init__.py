"""Finding the first tick at which the games of several players diverge."""

"""The next turn on the screen."""

from civtools.analysis.turn.next_turn import NextTurn
from civtools.cli.views.screen import Screen


def show_next_turn(screen: Screen, turn: NextTurn) -> None:
    """Print the trouble, then the other news, and then the risks."""
    screen.say(turn.headline, "bold")
    screen.say("If you end this turn without doing anything, and no rival interferes.", "dim")
    troubles = [news.text for news in turn.news if news.is_trouble]
    if troubles:
        screen.heading("Trouble")
        screen.say_all(troubles, "red", indent=2)
    screen.heading("News")
    screen.say_all((news.text for news in turn.news if not news.is_trouble), indent=2)
    screen.say_all(turn.accounts, indent=2)
    if turn.risk_lines:
        screen.heading("Left to the dice")
        screen.say_all(turn.risk_lines, indent=2)

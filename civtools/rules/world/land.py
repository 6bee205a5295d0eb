"""The first stage of a world: raising land from the sea."""

from civformats.sve import HEIGHT, WIDTH
from civtools.model.geometry import SIDES
from civtools.rules.world.draft import Draft, WorldSettings


def raise_land(draft: Draft, settings: WorldSettings) -> None:
    """Pile up patches of land until there are enough. Where they overlap, the land is higher."""
    raised = 0
    while raised < 640 + 320 * settings.land:
        patch = _draw_patch(draft)
        for place in patch:
            draft[place] += 1
        raised += len(patch)
    _join_corners(draft)


def _draw_patch(draft: Draft) -> set[tuple[int, int]]:
    roll = draft.dice.roll
    x = roll(72) + 4
    y = roll(34) + 8
    patch = set()
    for _ in range(roll(64) + 1):
        patch |= {(x, y), (x + 1, y), (x, y + 1)}
        dx, dy = SIDES[roll(4)]
        x += dx
        y += dy
        if not (3 <= x <= 76 and 3 <= y <= 45):
            break
    return patch


def _join_corners(draft: Draft) -> None:
    """Fill in where two tiles of land touch only at a corner."""
    x = 1
    while x < WIDTH - 1:
        y = 1
        while y < HEIGHT - 1:
            if _touches_at_a_corner(draft, x, y):
                draft[x + 1, y] = draft[x, y + 1] = draft[x + 1, y + 1] = 1
                # The game goes on in the column before.
                x -= 1
            else:
                y += 1
        x += 1


def _touches_at_a_corner(draft: Draft, x: int, y: int) -> bool:
    """Tell whether a block of 2 x 2 tiles is land on one diagonal, and sea on the other."""
    falling = {draft[x, y] > 0, draft[x + 1, y + 1] > 0}
    rising = {draft[x + 1, y] > 0, draft[x, y + 1] > 0}
    return falling.isdisjoint(rising)

"""Cheeky Monkey for the viewer, whose viewer/drawing.js draws these boards."""

from collections.abc import Sequence

from engine.replay.frames import Board, Choice, Flight
from engine.replay.scene import Scene, counted

from .rules.chips import CHIP_COUNTS, MONKEY
from .rules.state import CheekyMonkeyEvent, CheekyMonkeyState, CheekyMonkeyView


class CheekyMonkeyScene(Scene):
    opening = "All 52 chips are in the bag."

    def __init__(self) -> None:
        self._stacks: list[list[str]] = []
        self._seats: Board = {}

    def board(self, view: CheekyMonkeyView) -> Board:
        if view["stacks"] != self._stacks:  # most moves leave them alone
            self._stacks, self._seats = view["stacks"], _stacks_and_points(view["stacks"])
        return {"bag": view["bag"], "front": view["front"], **self._seats}

    def whole_board(self, state: CheekyMonkeyState) -> Board:
        return self.board(state.view(0))

    def tell(
        self, before: Board, event: CheekyMonkeyEvent, after: Board
    ) -> tuple[str, list[Flight]]:
        verb, _, target = event["action"].partition(" ")
        chip, front = event.get("chip", ""), before["front"]
        own, rivals = f"stack {event['seat']}", f"stack {target}"
        match verb:
            case "draw" if event.get("bust"):
                return f"draws a second {chip} and busts", [
                    Flight(front, ("front", "front", "front", "bag")),
                    Flight([chip], ("bag", "front", "front", "bag")),
                ]
            case "draw":
                return f"draws {counted(1, chip)}", [Flight([chip], ("bag", "front"))]
            case "steal":
                words = f"steals {counted(1, chip)} from seat {target}"
                return words, [Flight([chip], (rivals, "front"))]
            case "swap":
                return f"swaps the monkey for seat {target}’s {chip}", [
                    Flight([chip], (rivals, "front")),
                    Flight([MONKEY], ("front", rivals)),
                ]
            case "stop":
                return f"stops with {counted(len(front), 'chip')} in front", []
            case "stack":
                return f"stacks {counted(1, target)}", [Flight([target], ("front", own))]
            case _:
                chips = counted(len(front), front[0], "dingoes" if front[0] == "dingo" else "")
                return f"tucks {chips} under its stack", [Flight(front, ("front", own))]

    def choices(self, seat: int, action: str) -> list[Choice]:
        verb, _, target = action.partition(" ")
        match verb:
            case "draw":
                return [Choice(action, "Draw"), Choice(action, "Draw a chip", ["bag"])]
            case "steal":
                return [Choice(action, f"Steal from seat {target}", [f"stack {target}"])]
            case "swap":
                return [Choice(action, f"Swap with seat {target}", [f"stack {target}"])]
            case "stack":
                return [Choice(action, f"Stack the {target}", [f"front {target}"])]
            case "stop":
                return [Choice(action, "Stop")]
            case _:
                return [Choice(action, "Tuck under your stack")]

    def prompt(self, legal: Sequence[str]) -> str:
        verbs = {action.split()[0] for action in legal}
        if "stack" in verbs:
            return "Pick the chips in the order that they go on your stack. The last lies on top."
        if takings := sorted(verbs & {"steal", "swap"}):
            return f"You may pick a rival’s top chip to {' or '.join(takings)} it."
        if verbs == {"draw", "stop"}:
            return "Draw again and risk a bust, or stop and keep your chips."
        return "Draw from the bag." if "draw" in verbs else "The bag is empty."


def _stacks_and_points(stacks: list[list[str]]) -> Board:
    """Each seat's stack, the bonuses that it would win now, and its points with them."""
    bonuses: list[dict[str, int]] = [{} for _ in stacks]
    for animal, total in CHIP_COUNTS.items():
        held = [stack.count(animal) for stack in stacks]
        if held.count(most := max(held)) == 1:
            bonuses[held.index(most)][animal] = total
    board: Board = {}
    for seat, (stack, bonus) in enumerate(zip(stacks, bonuses, strict=True)):
        board[f"stack {seat}"] = stack
        board[f"bonuses {seat}"] = bonus
        board[f"points {seat}"] = len(stack) + sum(bonus.values())
    return board

"""One game of Cheeky Monkey in progress."""

from collections.abc import Sequence
from typing import NotRequired, Self, TypedDict

from arena_game.contract import IllegalActionError, State
from arena_game.ranking import competition_ranks

from .chips import CHIP_COUNTS, EMPTY_BAG, MONKEY, Draws

MAX_TURNS = 500  # seats that never stop would play for ever

STACK_ACTIONS = {animal: f"stack {animal}" for animal in CHIP_COUNTS}
STACKED_ANIMALS = {action: animal for animal, action in STACK_ACTIONS.items()}


class CheekyMonkeyView(TypedDict):
    seat: int
    turns: int
    bag: dict[str, int]
    stacks: list[list[str]]
    front: list[str]
    stopped: bool


class CheekyMonkeyEvent(TypedDict):
    seat: int
    action: str
    chip: NotRequired[str]
    bust: NotRequired[bool]


class CheekyMonkeyState(State):
    """To start from another position, set the public attributes before the first call."""

    def __init__(self, players: int, draws: Draws) -> None:
        self.players = players
        self.seat = 0
        self.over = False
        self.actions = []
        self.chance = []
        self.turns = 0
        self.bag = CHIP_COUNTS.copy()
        self.stacks: list[list[str]] = [[] for _ in range(players)]
        self.front: list[str] = []
        self.stopped = False
        self.stealable: str | None = None  # the animal just drawn, unless it was swapped away
        self.draws = draws
        self._events: list[CheekyMonkeyEvent] = []
        self._legal: tuple[str, ...] | None = None

    def legal_actions(self) -> tuple[str, ...]:
        if self._legal is None:
            self._legal = self._stacking_actions() if self.stopped else self._gathering_actions()
        return self._legal

    def apply(self, action: str) -> None:
        if action not in (self._legal or self.legal_actions()):
            raise IllegalActionError(f"{action!r:.60} is not a legal action.")
        event: CheekyMonkeyEvent = {"seat": self.seat, "action": action}
        if action == "draw":
            self._draw(event)
        elif action == "stop":
            self.stopped = True
        elif action in STACKED_ANIMALS:
            self._stack(STACKED_ANIMALS[action])
        elif action == "tuck":
            self._tuck()
        else:
            verb, _, rival = action.partition(" ")
            take = self._take_top_chip if verb == "steal" else self._swap
            event["chip"] = take(int(rival))
        self.actions.append(action)
        self._events.append(event)
        self._legal = None

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.players = self.players
        twin.seat = self.seat
        twin.over = self.over
        twin.actions = self.actions.copy()
        twin.chance = self.chance.copy()
        twin.turns = self.turns
        twin.bag = self.bag.copy()
        twin.stacks = list(map(list.copy, self.stacks))
        twin.front = self.front.copy()
        twin.stopped = self.stopped
        twin.stealable = self.stealable
        twin.draws = self.draws.copy()
        twin._events = self._events.copy()
        twin._legal = None
        return twin

    def recall(self, events: Sequence[CheekyMonkeyEvent]) -> None:
        """Take these events as the past of a position that was set out."""
        self._events = list(events)
        self.actions = [event["action"] for event in events]
        self.chance = [event["chip"] for event in events if event["action"] == "draw"]

    def uncopied_view(self, seat: int) -> CheekyMonkeyView:
        return {
            "seat": seat,
            "turns": self.turns,
            "bag": self.bag,
            "stacks": self.stacks,
            "front": self.front,
            "stopped": self.stopped,
        }

    def view(self, seat: int) -> CheekyMonkeyView:
        view = self.uncopied_view(seat)
        view["bag"] = self.bag.copy()
        view["stacks"] = list(map(list.copy, self.stacks))
        view["front"] = self.front.copy()
        return view

    def events(self, seat: int, since: int = 0) -> list[CheekyMonkeyEvent]:
        return self._events[since:]

    def scores(self) -> list[float]:
        points: list[float] = [len(stack) for stack in self.stacks]
        for animal, total in CHIP_COUNTS.items():
            held = [stack.count(animal) for stack in self.stacks]
            most = max(held)
            if held.count(most) == 1:
                points[held.index(most)] += total
        return points

    def ranks(self) -> list[int]:
        return competition_ranks([-points for points in self.scores()])

    def _gathering_actions(self) -> tuple[str, ...]:
        if not self.front:
            return () if self.over else ("draw",)
        legal: tuple[str, ...] = ("stop",) if self.bag == EMPTY_BAG else ("draw", "stop")
        may_swap = self.stealable == MONKEY and self.actions[-1] == "draw"
        for rival, stack in enumerate(self.stacks):
            if stack and rival != self.seat:
                if stack[-1] == self.stealable:
                    legal += (f"steal {rival}",)
                if may_swap:
                    legal += (f"swap {rival}",)
        return legal

    def _stacking_actions(self) -> tuple[str, ...]:
        legal: tuple[str, ...] = ()
        for animal in self.front:
            if STACK_ACTIONS[animal] not in legal:
                legal += (STACK_ACTIONS[animal],)
        if len(legal) == 1 and self.actions[-1] == "stop" and self.stacks[self.seat]:
            legal += ("tuck",)
        return legal

    def _draw(self, event: CheekyMonkeyEvent) -> None:
        chip = event["chip"] = self.draws.next_chip(self.turns, self.bag)
        self.chance.append(chip)
        if chip in self.front:
            event["bust"] = True
            for lost in self.front:
                self.bag[lost] += 1
            self._end_turn()
        else:
            self.bag[chip] -= 1
            self.front.append(chip)
            self.stealable = chip

    def _take_top_chip(self, rival: int) -> str:
        chip = self.stacks[rival].pop()
        self.front.append(chip)
        return chip

    def _swap(self, rival: int) -> str:
        monkey = self.front.pop()
        chip = self._take_top_chip(rival)
        self.stacks[rival].append(monkey)
        self.stealable = None
        return chip

    def _stack(self, animal: str) -> None:
        self.front.remove(animal)
        self.stacks[self.seat].append(animal)
        if not self.front:
            self._end_turn()

    def _tuck(self) -> None:
        self.stacks[self.seat][:0] = self.front
        self._end_turn()

    def _end_turn(self) -> None:
        self.front = []
        self.stopped = False
        self.stealable = None
        self.turns += 1
        self.seat = (self.seat + 1) % self.players
        self.over = self.turns >= MAX_TURNS or self.bag == EMPTY_BAG

"""What the property suite must be told: the pieces, and what a seat cannot know."""

from collections import Counter
from itertools import chain

from arena_game import GAMES
from arena_games.hungry_monkey.rules.cards import DECK
from tests.engine.games.playing import play


class DealtCard(str):
    """A card that remembers its place in the deck."""

    place: int


class Model:
    box = Counter(DECK)

    @staticmethod
    def pieces(state):
        rows = filter(None, chain(*state.rows))
        return Counter(chain(state.pile, state.discards, state.draw_pile, rows, *state.hands))

    @staticmethod
    def twin(finished, length, seat, generator):
        """The game after `length` actions, but with the cards that the seat never saw shuffled."""
        game = GAMES["hungry-monkey"]
        deck = [DealtCard(card) for card in finished.chance]
        for place, card in enumerate(deck):
            card.place = place
        state = game.replay(finished.players, deck)
        seen = _places(state.hands[seat])
        swapped_in = {}
        for index, action in enumerate(finished.actions[:length]):
            mover, (verb, *words) = state.seat, action.split()
            hand = _places(state.hands[mover])
            if verb == "flip":
                seen |= _places([state.draw_pile[0]])
            elif verb == "reveal":
                seen |= _places([state.rows[mover][int(words[0])]])
            elif verb == "peek" and mover == seat:
                seen |= _places([state.rows[int(words[0])][int(words[1])]])
            state.apply(action)
            if verb == "play":
                seen |= hand - _places(state.hands[mover])
            elif verb == "take":
                seen |= hand  # a forced take shows that none of these fitted
            elif verb == "swap":
                swapped_in[index] = getattr(state.rows[mover][int(words[1])], "place", None)
            seen |= _places(state.hands[seat])

        unseen = [place for place in range(len(deck)) if place not in seen]
        other_deck = list(finished.chance)
        for place, source in zip(unseen, generator.sample(unseen, len(unseen)), strict=True):
            other_deck[place] = finished.chance[source]
        actions = finished.actions[:length]
        for index, place in swapped_in.items():
            if place is not None:
                actions[index] = f"swap {other_deck[place]} {actions[index].split()[2]}"
        return play(game.replay(finished.players, other_deck), *actions)


def _places(cards):
    """Cards that have been played come back as plain text: everyone has seen those."""
    return {card.place for card in cards if isinstance(card, DealtCard)}

"""Simultaneous moves: the highest bid takes the prize, unless another equals it."""

import random

from arena_game import Rules

VALUES = ["1", "2", "3", "4", "5", "6"]


class SealedBids(Rules):
    def start(self):
        self.hands = [list(VALUES) for _ in range(self.players)]
        self.prizes = list(VALUES)
        self.prize = None
        self.bids = []
        self.won = [0] * self.players

    def chance_outcomes(self):
        return self.prizes if self.prize is None else []

    def apply_chance(self, prize):
        self.prizes.remove(prize)
        self.prize = prize

    def outcome_seen_by(self, seat, prize):
        return prize

    def legal_actions(self):
        return self.hands[self.seat]

    def apply(self, bid):
        self.bids.append(bid)
        self.end_turn()
        if len(self.bids) == self.players:
            self.open_bids()

    def open_bids(self):
        self.announce(bids=self.bids)
        for hand, bid in zip(self.hands, self.bids, strict=True):
            hand.remove(bid)
        if self.bids.count(max(self.bids)) == 1:
            self.won[self.bids.index(max(self.bids))] += int(self.prize)
        self.prize, self.bids, self.over = None, [], not self.prizes

    def scores(self):
        return self.won

    def view(self, seat):
        return {"prize": self.prize, "prizes": self.prizes, "hands": self.hands, "won": self.won}

    def guess(self, view, events):
        self.prize, self.prizes = view["prize"], view["prizes"]
        self.hands, self.won = view["hands"], view["won"]
        self.bids = [random.choice(hand) for hand in self.hands[: self.seat]]

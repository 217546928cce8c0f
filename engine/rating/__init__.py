"""Rating maths, with no storage and no I/O. docs/ratings.md explains the method.

Versions are named by integer ids. `versions` below is the id at each contender position of a
match, where a house bot may appear several times. Only `fit`, `matchmaking` and `places` load
numpy. Only the fit of a large ladder loads scipy, which the authors' tools lack.

When a match ends:

    tally = tally_match(finishes)                     # tally.py; a msgspec struct, kept for ever
    tally.games, tally.scores(), tally.score_errors()
    pair_tallies(tally, versions) -> list[PairTally]  # add each to its row; subtract to void
    step(tally, versions, {id: Estimate(elo, error)}, anchor) -> {id: Step}          # elo.py

For each pair of versions, a ladder keeps a row of raw results and a row of adjusted ones, whose
amounts are exactly additive. A new version starts at scale.ANCHOR_ELO with scale.UNKNOWN_ERROR, and
is provisional. The anchor never is.

A ladder of a game scored by points keeps the `stretch` of its first tally (stretch.py), and passes
it to `step`, `fit` and `expected_score`. For any other it is None.

To fit a ladder, from rows as plain tuples in the order of PairTally's fields:

    result = fit(rows, table_size=2, anchor=greedy, wanted=active_ids, owners=owners)  # fit.py
    result.elos[id]                 # every version in the rows or wanted, retired ones too
    result.ratings[id]              # wanted ones: Rating(elo, error, margin, provisional)
    result.surprises                # the pairs whose results are far from expected
    result.difference_error(a, b), result.chance_better(a, b), result.told_apart(a, b)

The last three take any two versions, wanted or not. `margin` is half the 95% interval on the
anchor's scale, which is shown. `error` is the standard error against the rest of the field, without
the doubt about the anchor that all share. It decides K, who needs games, who is ranked (ranking.py)
and the likely places (places.py). weighing.py says how much each result counts.

engine/scheduling decides which version leads the next table, and matchmaking.py gives it rivals.
That needs no pair history.
"""

"""Writing Cheeky Monkey bots as a class might: sensible, from common idioms, but each its own."""

from textwrap import indent

ANIMALS = ["elephant", "seal", "giraffe", "zebra", "kangaroo", "warthog", "dingo", "monkey"]
GROUPS = [
    'view["front"]',
    'view["stacks"][view["seat"]]',
    'view["stacks"][(view["seat"] + 1) % len(view["stacks"])]',
    "ANIMALS",
]
ATOMS = ['view["bag"][x]', "WORTH[x]", 'len(view["front"])', 'view["turns"]']
TESTS = ['x in view["front"]', 'x not in view["front"]', 'x != "monkey"', "x in {group}"]
SUMS = [
    "total = 0\nfor x in {group}:\n    if {test}:\n        total += {term}",
    "total = 0\nfor x in {group}:\n    total = total + ({term} if {test} else 0)",
    "items = {group}\ntotal = 0\ni = 0\nwhile i < len(items):\n    x = items[i]\n    i += 1\n"
    "    if {test}:\n        total += {term}",
    "total = sum([{term} for x in {group} if {test}])",
    "total = 0\nfor x in {group}:\n    if not ({test}):\n        continue\n"
    "    part = {term}\n    total = max(total, part)",
]
RISKS = [
    'bad = sum([view["bag"][x] for x in ANIMALS if x in view["front"]])\n'
    'return bad / max(1, sum([view["bag"][x] for x in ANIMALS if True]))',
    'bad = 0\nleft = 0\nfor x in ANIMALS:\n    left += view["bag"][x]\n'
    '    if x in view["front"]:\n        bad += view["bag"][x]\nreturn bad / left if left else 1',
    'bag = view["bag"]\nsafe = 0\nleft = 0.001\nfor x in ANIMALS:\n    if x not in view["front"]:\n'
    "        safe = safe + bag[x]\n    left = left + bag[x]\nreturn 1 - safe / left",
    'return len(view["front"]) / 8',
]
BESTS = [
    "best = options[0]\nfor option in options:\n    if rate(view, option) > rate(view, best):\n"
    "        best = option\nreturn best",
    "top = -1000000\nbest = None\nfor option in options:\n    value = rate(view, option)\n"
    "    if value >= top:\n        top = value\n        best = option\nreturn best",
    "if len(options) == 1:\n    return options[0]\nrest = pick(view, options[1:])\n"
    "return rest if rate(view, rest) > rate(view, options[0]) else options[0]",
]
RULES = [
    'for action in legal:\n    if action.startswith("{word}") and {test}:\n        return action',
    'found = [a for a in legal if a.startswith("{word}")]\nif len(found) > 0:\n'
    "    if {test}:\n        return found[0]",
    'if {test}:\n    for action in legal:\n        if action.split(" ")[0] == "{word}":\n'
    "            return action",
]


def write_bot(rng):
    """The Python source of a bot's `choose`, with all that it needs. One in ten draws some lots."""
    features = [f"feature{number}" for number in range(rng.randint(2, 9))]

    def lean():
        used = rng.sample(features, rng.randint(1, min(3, len(features))))
        return " ".join(
            f"{rng.choice('+-')} {rng.uniform(0.02, 0.2):.2f} * {f}(view)" for f in used
        )

    def rule(word, chance):
        test = (
            "True"
            if rng.random() < chance
            else f"{rng.uniform(0.1, 0.5):.2f} {lean()} > risk(view)"
        )
        return rng.choice(RULES).format(word=word, test=test)

    rules = [rule("steal", 0.6), *(rule(w, 0.3) for w in ("swap", "tuck") if rng.random() < 0.6)]
    rules.append(
        'if view["stopped"] and "tuck" not in legal:\n    return pick(view, legal)'
        if rng.random() < 0.5
        else 'stacks = [a for a in legal if a.startswith("stack")]\n'
        "if len(stacks) > 1:\n    return pick(view, stacks)"
    )
    rng.shuffle(rules)
    if rng.random() < 0.1:
        lots = "return legal[int(random() * len(legal))]"
        rules.insert(0, f"if random() < {rng.uniform(0.05, 0.9):.2f}:\n    {lots}")
    limit = f"{rng.uniform(0.2, 0.45):.2f} {lean()}"
    rules += [
        f'if "stop" in legal and risk(view) > {limit}:\n    return "stop"',
        'return "draw" if "draw" in legal else legal[0]',
    ]
    worth = {name: round(8 - rank + rng.gauss(0, 1.5), 1) for rank, name in enumerate(ANIMALS)}
    rate = f'x = action.split(" ")[1]\nreturn WORTH[x] + {_term(rng, 2)} / {rng.randint(2, 20)}'
    functions = [
        *(_function(f"{name}(view)", _feature(rng)) for name in features),
        _function("risk(view)", rng.choice(RISKS)),
        _function("rate(view, action)", rate),
        _function("pick(view, options)", rng.choice(BESTS)),
        _function("choose(view, legal)", "\n".join(rules)),
    ]
    return "\n\n".join([f"ANIMALS = {ANIMALS}", f"WORTH = {worth}", *functions]) + "\n"


def _feature(rng):
    test = rng.choice([*TESTS, f"{_term(rng, 1)} > {rng.randint(1, 8)}"])
    test = test.format(group=rng.choice(GROUPS))
    body = rng.choice(SUMS).format(group=rng.choice(GROUPS), test=test, term=_term(rng, 2))
    scale = rng.randint(3, 30)
    endings = [f"total / (abs(total) + {scale})", f"min(1, max(-1, total / {scale}))"]
    return f"{body}\nreturn {rng.choice([*endings, f'1 if total > {scale} else 0'])}"


def _term(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice([*ATOMS, str(rng.randint(1, 9))])
    shape = rng.choice(["({} + {})", "({} - {})", "{} * {}", "min({}, {})", "{} / (1 + abs({}))"])
    return shape.format(_term(rng, depth - 1), _term(rng, depth - 1))


def _function(head, body):
    return f"def {head}:\n{indent(body, '    ')}"

"""One field with every kind of copy, compared once in the real child process."""

import base64
import gzip
import random
import re
import textwrap

import numpy as np
import pytest

from arena_game import GAMES
from arena_game.folders import WEIGHTS
from engine.languages import languages
from engine.luck.weights import Weights
from engine.programs import Program, starter
from engine.similarity.documents import Document, text_of
from engine.similarity.process import compare_in_a_process
from engine.similarity.tokens import tokens_of
from tests.benchmarks.copies.disguises import disguised, in_python
from tests.benchmarks.copies.writing import write_bot

WEIGHTS_FILE = (GAMES["cheeky-monkey"].folder / WEIGHTS).read_bytes()
TABLE = Weights.from_bytes(WEIGHTS_FILE).networks[0].network.layers[0].weights
FUNCTIONS = {
    "python": "def q{n}(qa, qb):\n    # a note\n    return {sum}\n",
    "javascript": "function q{n}(qa, qb) {{\n  // a note\n  return {sum};\n}}\n",
    "rust": "fn q{n}(qa: i32, qb: i32) -> i32 {{\n    // a note\n    {sum}\n}}\n",
    "added": "(define q{n} qa qb {sum})\n",  # no lexer knows it
    **dict.fromkeys(
        ["c", "cpp", "java"],
        "static int q{n}(int qa, int qb) {{\n  // a note\n  return {sum};\n}}\n",
    ),
}


def one_file(text, path="main.py", language="python", **more):
    return Program({path: text.encode(), **more}, path, language)


def programs():
    rng = random.Random(1)
    for slug, form in FUNCTIONS.items():
        path = languages()[slug].entries[0] if slug in languages() else "main.added"
        sums = ["qa" + "".join(f" {rng.choice('+-*/%&|')} qb" for _ in range(30)) for _ in range(5)]
        functions = [form.format(n=n, sum=each) for n, each in enumerate(sums)]
        copy = re.sub(r"\bq", "other", "\n".join(reversed(functions))).replace("a note", "mine")
        yield slug, one_file("".join(functions), path, slug)
        yield f"{slug} copy", one_file(copy, path, slug)
    for slug, language in languages().items():
        yield from ((f"{slug} starter {twin}", starter(language)) for twin in (1, 2))

    source, handout, *others = (write_bot(random.Random(seed)) for seed in range(4))
    yield "original", in_python(source)
    every_way = dict.fromkeys(["rename", "reorder", "recomment", "split"], True)
    yield "disguised", disguised(source, rng, **every_way)
    windows = "\ufeff" + in_python(source).files["main.py"].decode().replace("\n", "\r\n")
    yield "saved on Windows", one_file(windows)
    yield from ((f"with handout {n}", in_python(handout * 3 + own)) for n, own in enumerate(others))

    rounded = ", ".join(f"{value:.3f}" for value in TABLE.T.ravel()[:3000])
    encoded = base64.b64encode(gzip.compress(TABLE.astype(np.float32).tobytes(), mtime=0)).decode()
    noise = np.random.default_rng(0).normal(size=20_000)
    yield "weights as a file", one_file("pass", **{"net.dat": WEIGHTS_FILE})
    yield "weights pasted", one_file(f"W = [{rounded}]")
    yield "weights encoded", one_file(f'W = """{textwrap.fill(encoded, 76)}"""')
    yield "own weights", one_file(f"W = {noise[:2000].tolist()}", **{"net.dat": noise.tobytes()})
    yield "empty", one_file("")
    yield "binary", Program({"main.py": rng.randbytes(3000), "a.zip": b"PK\x03\x04!"}, "main.py")
    yield "huge", one_file("[" * 45_000)


@pytest.fixture(scope="module")
def field():
    return dict(programs())


@pytest.fixture(scope="module")
def findings(field):
    documents = [Document(name, frozenset([name]), True, one.pack()) for name, one in field.items()]
    documents.append(Document("own earlier", frozenset(["c"]), False, field["c"].pack()))
    handed_out = [starter(language).files for language in languages().values()]
    handed_out.append({"given.py": write_bot(random.Random(1)).encode()})
    return compare_in_a_process(documents, handed_out, WEIGHTS_FILE)


@pytest.fixture(scope="module")
def pairs(findings):
    return {pair.keys: pair for pair in findings.pairs}


@pytest.mark.parametrize("slug", FUNCTIONS)
def test_a_renamed_and_reordered_copy_is_found_in_each_language(pairs, slug):
    assert pairs[slug, f"{slug} copy"].similarity > 0.75


def test_starters_and_handed_out_code_make_no_bots_alike(pairs):
    assert not [keys for keys in pairs if "starter" in keys[0] + keys[1]]
    pair = pairs.get(("with handout 0", "with handout 1"))
    assert not pair or pair.similarity < 0.4


def test_a_byte_order_mark_and_line_ends_change_nothing(pairs):
    pair = pairs["original", "saved on Windows"]
    assert pair.similarity == 1
    assert all(one == other for one, other in pair.passages)


def test_passages_lead_to_the_same_code_in_another_file(pairs, field):
    def shape(name, lines):
        files = field[name].files
        text = text_of(files[sorted(files)[lines.file]]).split("\n")[lines.first : lines.last - 1]
        return re.findall(r"\b(?:for|while|return|if)\b", "\n".join(text))

    pair = pairs["original", "disguised"]
    shapes = [(shape("original", one), shape("disguised", other)) for one, other in pair.passages]
    assert pair.similarity > 0.75
    assert all(one == other for one, other in shapes)
    assert sum(len(one) for one, _ in shapes) > 15


def test_one_owners_bots_are_no_pair(pairs):
    assert ("c copy", "own earlier") in pairs
    assert ("c", "own earlier") not in pairs


def test_the_evaluators_weights_are_found_in_any_form_and_no_others(findings):
    found = {each.key: each.similarity for each in findings.weights}
    assert found == {"weights as a file": 1, "weights pasted": 1, "weights encoded": 1}


def test_a_bot_that_is_read_only_in_part_is_named(findings):
    assert findings.partly_read == ["huge"]


def test_text_that_stalls_a_lexer_is_split_plainly():
    words = "a " * 20_000  # the C lexer tries each as the start of a function
    tokens = list(tokens_of(f"{words}\nend", "c", seconds=0.05))
    assert (len(tokens), tokens[-1][1]) == (20_001, 2)

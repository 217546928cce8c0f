"""Each real toolchain, on projects and mistakes as people make them."""

from dataclasses import replace

import pytest

from engine.building import Builder, BuildError, FolderStore
from engine.programs import read_upload
from engine.referee import Contender, FaultKind
from engine.sandbox import Sandbox
from tests.engine.programs.packing import zipped
from tests.engine.referee.cast import AMPLE, first_fault


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    builder = Builder(Sandbox(), FolderStore(tmp_path_factory.mktemp("builds")))
    return lambda files: builder.build(read_upload("bot.zip", zipped(files)))


def fault_of(program, **limits):
    return first_fault(Contender("tested", program), limits=replace(AMPLE, **limits))


def test_numpy_works_in_play(build):
    source = "import numpy, sys; sys.exit(str(numpy.linalg.inv(numpy.eye(2) / 4).trace()))"
    assert fault_of(build({"main.py": source})).log_end == "8.0\n"


def test_a_c_project_leaves_out_other_mains_and_included_files(build):
    files = {
        "main.c": '#include <stdio.h>\n#include "table.c"\n#include "sum.h"\n'
        'int main(void) { fprintf(stderr, "%d", sum(TABLE)); }',
        "table.c": "int TABLE = 40;",
        "include/sum.h": "int sum(int);",
        "-src/my sum.c": "#include <math.h>\nint sum(int n) { return n + sqrt(n / 10); }",
        "test.c": "int main(void) {}",
    }
    assert fault_of(build(files)).log_end == "42"


def test_a_java_project_starts_the_entrys_class_and_reads_its_data(build):
    main = """package club.é;
        import java.nio.file.*;
        class Player { public static void main(String... a) throws Exception {
            System.err.print(Other.NAME + Files.readString(Path.of("données.txt"))); } }"""
    other = 'package club.é; class Other { static String NAME = "à";\n'
    other += "public static void main(String[] a) {} }"
    files = {"src/Start.java": main, "src/Other.java": f"\ufeff{other}", "données.txt": "!"}
    files |= {"src/test/T.java": "import org.junit.Test;", "bot.toml": "entry = 'src/Start.java'"}
    assert fault_of(build(files)).log_end == "à!"


# Each stops by itself at about 200 MB.
HOGS = {
    "main.c": "#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\nchar *volatile held;"
    "int main() { for (int n = 0; n < 200; n++) memset(held = malloc(1 << 20), 1, 1 << 20);"
    "sleep(5); }",
    "main.cpp": "char *volatile held; int main() { held = new char[4L << 30]; }",
    "main.rs": 'fn main() { let held = vec![0u8; 4 << 30]; eprint!("{:p}", held.as_ptr()); }',
    "main.js": "const held = []; while (held.length < 250) held.push(Array(1e5).fill(0.5));",
    "Main.java": "class Main { public static void main(String[] a) { var held = new long[200][];"
    "for (int n = 0; n < 200; n++) held[n] = new long[1 << 17]; } }",
}


@pytest.mark.parametrize("name", HOGS)
def test_a_memory_hog_is_a_memory_fault(build, name):
    assert fault_of(build({name: HOGS[name]}), memory_mb=96).kind == FaultKind.MEMORY


@pytest.mark.parametrize(
    ("name", "source", "advice"),
    [
        ("main.py", "import torch", "'torch', which is neither among its own files nor installed."),
        ("main.py", "import scipy.absent", "Besides its standard library, Python has: numpy."),
        ("main.py", "def f(:", "could not read its source"),
        ("main.py", "open('weights')", "opened a file that is not there"),
        ("main.js", "require('fs').readFileSync('/dev/stdin')", "with node:readline"),
        ("main.js", "require('no-such')", "JavaScript has only its standard library"),
        ("main.js", "process.stdin.on('data', () => console.log('hm'))", "console.error(text)"),
        ("main.py", "input(); input(); print({'action': 'draw'})", "double quotes"),
        ("main.c", "int main() { return *(volatile int *)0; }", "null pointer"),
        (
            "main.c",
            '#include <stdio.h>\nint main() { puts("{}"); while (getchar() != EOF); }',
            "In C: puts(reply); fflush(stdout);",
        ),
    ],
)
def test_a_common_mistake_in_play_has_its_own_sentence(build, name, source, advice):
    assert advice in fault_of(build({name: source})).explanation


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("main.js", "process.stdin.on('data', () => process.stdout.write('{}'))"),
        (
            "Main.java",
            "class Main { public static void main(String[] a) throws Exception {"
            "while (System.in.read() >= 0); } }",
        ),
    ],
)
def test_a_runtime_that_never_ends_its_reply_does_not_get_the_time_to_start(build, name, source):
    fault = fault_of(build({name: source}), move_ms=20, reserve_ms=50, idle_ms=0)
    assert "as if it were waiting for more input" in fault.explanation


@pytest.mark.parametrize(
    ("name", "source", "words", "advice"),
    [
        ("main.c", "int main() { return x; }", "main.c:1:21: error", "The build failed."),
        ("main.cpp", "#include <no/such.hpp>", "no/such.hpp", "C++ has: nlohmann-json."),
        ("Main.java", "import org.json.X; class Main {}", "Main.java:1", "Java has: Gson."),
        ("main.rs", "use itertools::X; fn main() {}", "main.rs:1", "has: serde_json, serde, rand."),
        ("main.c", '#include "SECRET"', "No such file", "The build failed."),
        ("main.rs", 'fn main() { include_str!("SECRET"); }', "No such file", "The build failed."),
    ],
)
def test_a_failed_build_has_the_compilers_words(build, name, source, words, advice):
    with pytest.raises(BuildError) as caught:
        build({name: source.replace("SECRET", "/etc/passwd")})
    assert words in caught.value.words
    assert advice in caught.value.explanation

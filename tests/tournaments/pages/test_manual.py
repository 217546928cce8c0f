import re
from pathlib import Path
from urllib.parse import urljoin

import pytest

from arena_game import GAMES
from tests.support.games import COUNTING
from tournaments.pages import manual

DOCS = Path(__file__).parents[3] / "docs"


def test_the_contents_link_to_every_page_with_the_tutorial_first(db, client):
    pages = {path.relative_to(DOCS).as_posix() for path in DOCS.rglob("*.md")}
    pages |= {f"games/{slug}.md" for slug in GAMES}
    for address in ("/docs/", "/docs/matches.md"):
        navigation = client.get(address).text.partition('aria-label="Manual"')[2]
        links = re.findall(r'href="/docs/([^"]+)"', navigation.partition("</nav>")[0])
        assert sorted(links) == sorted(pages)
        assert links[0] == "tutorial.md"


def test_every_link_within_the_manual_finds_its_page_and_heading():
    pages = {name: manual.page(name).html for names in manual.contents().values() for name in names}
    for name, html in pages.items():
        for link in re.findall(r'href="(?!\w+:|/)([^"]+)"', html):
            target, _, heading = urljoin(name, link).partition("#")
            assert target in pages, (name, link)
            assert not heading or f'id="{heading}"' in pages[target], (name, link)


def test_an_authors_page_shows_this_arenas_address(db, client, settings):
    assert "arena login http://testserver" in re.sub(
        "<.*?>", "", client.get("/docs/tutorial.md").text
    )
    settings.PUBLIC_URL = "https://arena.example.org"
    for address in ("/tools/", *(f"/docs/{name}" for name in manual.SHOWING_THE_ADDRESS)):
        page = client.get(address).text
        assert "https://arena.example.org" in page
        assert "127.0.0.1" not in page


def test_pictures_come_from_the_sites_static_files():
    html, _ = manual.render(
        "![a](../templates/static/monkey.svg)\n\n| x |\n|-|\n| ![b](../../templates/static/b.svg) |"
    )
    assert re.findall('src="(.*?)"', html) == ["/static/monkey.svg", "/static/b.svg"]


def test_code_in_an_unknown_language_stays_text():
    assert "&lt;b&gt;" in manual.render("```nonesuch\n<b>\n```")[0]


def test_a_games_readme_is_its_rules_page_with_the_pictures_of_its_viewer(db, add_game, client):
    picture = "<svg xmlns='http://www.w3.org/2000/svg'/>"
    add_game("count-up", COUNTING | {"README.md": "![Five](viewer/5.svg)", "viewer/5.svg": picture})
    for slug in GAMES:
        page = client.get(f"/docs/games/{slug}.md").text
        pictures = re.findall(rf'<img src="(/static/games/{slug}/.+?)"', page)
        assert {client.get(address).status_code for address in pictures} == {200}
    assert client.get("/static/games/count-up/../rules.py").status_code == 404


def test_a_game_with_no_readme_has_a_rules_page_too(db, add_game, client):
    add_game("count-up", COUNTING | {"game.toml": "summary = 'Say <b>five</b>.'"})
    assert "Say &lt;b&gt;five" in client.get("/docs/games/count-up.md").text


def test_every_link_to_a_file_works_in_the_repository_too():
    for page in (*DOCS.glob("*.md"), *(game.folder / "README.md" for game in GAMES.values())):
        for link in re.findall(r"\]\((?!\w+:|/)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), (page, link)


def found(client, query):
    results = client.get("/docs/", {"q": query}).text.partition('aria-label="Results"')[2]
    return re.findall(r'href="/docs/([^"]+)"', results.partition("</ol>")[0])


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("Why does my bot lose?", "reviews.md"),
        ("breakpoint()", "debugging.md"),
        ("ARENA_PACKAGES", "languages.md"),
        ("restoring backups", "backups.md"),
    ],
)
def test_a_search_leads_to_a_heading_of_the_right_page(db, client, query, page):
    links = [link.partition("#") for link in found(client, query)]
    assert page in [name for name, _, _ in links[:3]]
    for name, _, anchor in links[:3]:
        assert not anchor or f'id="{anchor}"' in manual.page(name).html


def test_a_search_for_cpp_does_not_find_the_letter_c(db, client):
    links = found(client, "C++")
    assert "languages.md" in links
    assert not [link for link in links if "beats-c" in link]


@pytest.mark.parametrize(
    "query", ['"', "+", "qqzz* NEAR(", "<b>qqzz", "qqzz:-^", "_", "qqzz " * 500]
)
def test_a_search_takes_any_text_as_words(db, client, query):
    page = client.get("/docs/", {"q": query})
    assert page.status_code == 200
    assert "<b>qqzz" not in page.text


def test_a_search_finds_a_new_games_rules_as_text(db, add_game, client):
    assert "No page has “qqzz”" in client.get("/docs/?q=qqzz").text
    add_game("count-up", COUNTING | {"README.md": "# Up\n\n## The `end`\n\nSay <i>qqzz</i>."})
    assert found(client, "qqzz") == ["games/count-up.md#the-end"]
    assert "&lt;i&gt;<mark>qqzz</mark>" in client.get("/docs/?q=qqzz").text

import re
from pathlib import Path
from urllib.parse import urljoin

from tournaments.pages import manual

DOCS = Path(__file__).parents[3] / "docs"


def test_the_contents_link_to_every_page_with_the_tutorial_first(db, client):
    pages = {path.relative_to(DOCS).as_posix() for path in DOCS.rglob("*.md")}
    for address in ("/docs/", "/docs/matches.md"):
        navigation = client.get(address).text.partition('aria-label="Manual"')[2]
        links = re.findall(r'href="/docs/([^"]+)"', navigation.partition("</nav>")[0])
        assert sorted(links) == sorted(pages)
        assert links[0] == "tutorial.md"


def test_every_link_within_the_manual_finds_its_page_and_heading():
    pages = {name: manual.page(name).html for names in manual.SECTIONS.values() for name in names}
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

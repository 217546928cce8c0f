from playwright.sync_api import expect

from tournaments.api import api


def test_the_document_tells_which_routes_need_a_token(db, client):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    listing, upload = (paths["/api/v1/bots"][method] for method in ("get", "post"))
    assert (listing["security"], upload["security"]) == ([{"token": []}, {}], [{"token": []}])
    assert "Error" in str(upload["responses"]["default"])
    assert paths["/api/v1/ladders"]["post"]["summary"].endswith("(organiser)")


def test_every_route_has_a_summary_of_its_own():
    routers = [router for _, router in api._routers]
    views = [view for router in routers for view in router.path_operations.values()]
    routes = [operation for view in views for operation in view.operations]
    assert len(routes) > 50
    assert [each.path for each in routes if each.summary.istitle()] == []  # a function's name


def test_a_route_can_be_tried_on_the_docs_page_with_nothing_from_elsewhere(live_server, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{live_server}/api/v1/docs")
    page.get_by_text("List the games").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.get_by_text('"Hungry Monkey"')).to_be_visible(timeout=120_000)
    assert [url for url in asked if not url.startswith(live_server.url)] == []

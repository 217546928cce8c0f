from engine.records import verify_lines
from tests.support.cast import active_version
from tournaments.tables.models import Table

GAME = "hungry-monkey"


def test_a_script_takes_a_seat_moves_once_and_downloads_the_game(owner, rival, client_of):
    active_version(rival, game=GAME)
    client = client_of(owner)
    asked = {"game": GAME, "bots": ["rival/bot"], "first": True}
    position = client.post("/api/v1/tables", asked, "application/json").json()
    table = Table.objects.get()
    address = f"/api/v1/tables/{table.pk}"
    assert position["view"] == table.state().view(0)
    assert client.get(f"{address}/record").status_code == 404

    move = {"at": 0, "action": position["legal"][0]}
    moves = [client.post(f"{address}/moves", move, "application/json").json() for _ in range(2)]
    assert moves[0]["table"]["moves"] == moves[1]["table"]["moves"] > 0

    table.refresh_from_db()
    state = table.state()
    while not state.over:
        state.apply(state.legal_actions()[0])
    table.advance(state, [])
    assert client.get("/api/v1/tables").json()["items"][0]["rank"] == state.ranks()[0]
    assert verify_lines(client.get(f"{address}/record").text.splitlines()).ok == 1
    assert client.delete(address).status_code == 404

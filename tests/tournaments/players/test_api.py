import pytest


def test_a_player_makes_uses_and_revokes_a_token(owner, client, client_of):
    own = client_of(owner)
    made = own.post("/api/v1/tokens", {"label": "laptop"}, "application/json").json()
    headers = {"Authorization": f"Bearer {made['token']}"}
    assert client.get("/api/v1/me", headers=headers).json() == {"name": "owner", "staff": False}

    listed = own.get("/api/v1/tokens")
    assert [token["label"] for token in listed.json()["items"]] == ["laptop", "test"]
    assert made["token"] not in listed.text

    assert own.delete(f"/api/v1/tokens/{made['id']}").status_code == 204
    assert client.get("/api/v1/me", headers=headers).status_code == 401


def test_nobody_revokes_anothers_token(owner, staff, client_of):
    client_of(owner)
    assert client_of(staff).delete(f"/api/v1/tokens/{owner.tokens.get().pk}").status_code == 404


@pytest.mark.parametrize("label", [" ", "x" * 61])
def test_a_label_must_fit(owner, client_of, label):
    response = client_of(owner).post("/api/v1/tokens", {"label": label}, "application/json")
    assert response.status_code == 422
    assert response.json()["detail"].startswith("label: ")

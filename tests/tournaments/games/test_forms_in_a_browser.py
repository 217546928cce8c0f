import pytest

pytestmark = pytest.mark.sqlite_only


def test_choosing_a_game_sets_the_terms_that_staff_have_not(
    live_server, restart, staff, page, sign_in
):
    restart("seats = [3, 5]\nmove_ms = 70\ndeals = 2")
    sign_in(staff)
    for address in "/new-ladder/", "/tournaments/new/":
        page.goto(live_server.url + address)
        page.locator("[name=deals]").evaluate("(field) => { field.value = 9 }")
        page.select_option("[name=game]", "counting")
        values = [page.input_value(f"[name={name}]") for name in ("table_size", "move_ms", "deals")]
        assert values == ["3", "70", "9"]
        sizes = page.locator("[name=table_size] option:not([disabled])")
        assert sizes.evaluate_all("(options) => options.map((one) => one.value)") == ["3", "5"]
    assert page.is_disabled("[value=double-elimination][name=format]")

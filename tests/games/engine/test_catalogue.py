from games import engine


def test_a_layout_has_the_wild_and_bonus_tile_for_each_indicator():
    zongyang, hongzhong = map(engine.layout_of, engine.VARIANTS)
    assert [(zongyang.wilds[tile], zongyang.bonus_tiles[tile]) for tile in ("9m", "C")] == [("1m", "F"), ("F", "C")]
    assert (zongyang.fixed_wild, zongyang.kong_payers) == (None, {})
    assert (hongzhong.fixed_wild, hongzhong.bonus_tiles, len(hongzhong.wilds)) == ("C", {}, 28)
    assert hongzhong.kong_payers["claimed_kong"] == "discarder"


def test_seats_and_tiles_are_named_in_both_languages():
    assert [engine.tile_name("5p", language) for language in engine.LANGUAGES] == ["5 dots", "五筒"]
    assert (engine.seat_name(1, "zh"), engine.seat_initial(1, "zh"), engine.seat_initial(1)) == ("南家", "南", "S")

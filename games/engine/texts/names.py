"""Seats, suits and tiles, each as (English, Simplified Chinese)."""

SEAT_WORDS = (("East", "东家"), ("South", "南家"), ("West", "西家"), ("North", "北家"))
SUIT_WORDS = {"m": ("characters", "万"), "p": ("dots", "筒"), "s": ("bamboo", "条")}
TILE_WORDS = {
    f"{rank}{suit}": (f"{rank} {english}", numeral + chinese)
    for suit, (english, chinese) in SUIT_WORDS.items()
    for rank, numeral in enumerate("一二三四五六七八九", 1)
} | {
    "E": ("East wind", "东风"),
    "S": ("South wind", "南风"),
    "W": ("West wind", "西风"),
    "N": ("North wind", "北风"),
    "C": ("Red dragon", "红中"),
    "F": ("Green dragon", "发财"),
    "P": ("White dragon", "白板"),
}

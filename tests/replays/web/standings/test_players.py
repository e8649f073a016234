from games.archive.players import create_player

CLUB = "/clubs/riverside/"


def test_renaming_merging_and_undoing(client, club):
    ann, annie = (create_player(club, name, "") for name in ("Ann", "Annie"))
    client.post(f"{CLUB}players/{ann.public_id}/edit/", {"name": "Anna", "aliases": "小安\r\n\r\n"})
    assert sorted(ann.names.values_list("name", flat=True)) == ["Ann", "Anna", "小安"]
    client.post(f"{CLUB}players/{annie.public_id}/merge/", {"into": ann.public_id})
    listed = client.get(CLUB + "players/")
    assert (listed.context["page"].rows, "小安 · Ann<" in listed.text) == ([ann], True)
    client.post(f"{CLUB}players/{annie.public_id}/unmerge/")
    assert client.get(CLUB + "players/?name=ann").context["page"].rows == [ann, annie]

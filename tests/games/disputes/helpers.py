from tests.records import act, answer, record, reported, won

# East wins twice as dealer, then South wins. The table left the straight's 8 points out of the first hand.
GAME = record(won(0, claim={"points": 9}), reported(0, 10), reported(1, 10))


def dispute(client, game, status=201, **body):
    return act(client, game, "disputes", {"hand": 0, "statement": "That is not what happened.", **body}, status)


def step(client, opened, name, status=200, **body):
    return answer(client.post(f"/api/v1/disputes/{opened['id']}/{name}/", body), status)


def rule(client, opened, outcome, status=200, **body):
    return step(client, opened, "ruling", status, **{"outcome": outcome, "reason": "I asked all four.", **body})


def look(client, opened, below=""):
    return answer(client.get(f"/api/v1/disputes/{opened['id']}/{below}"), 200)


def history(client, opened):
    return look(client, opened, "history/")["results"]


def fault(problem):
    return problem["code"], *(each["pointer"] for each in problem["errors"])

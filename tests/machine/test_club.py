"""Any sequence of operations on the real API leaves the games and leaderboards that a small model has.

For a longer run, set MACHINE_RUNS, MACHINE_STEPS and MACHINE_SEED.
"""

import os
from itertools import product
from random import Random

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from hypothesis.stateful import run_state_machine_as_test as run

from replays.standings.upkeep import bring_up_to_date
from tests.effort import how_many
from tests.machine.driver import OPERATIONS
from tests.machine.on_disputes import OnDisputes
from tests.machine.on_games import OnGames
from tests.machine.on_the_club import OnTheClub


class Machine(OnGames, OnDisputes, OnTheClub, RuleBasedStateMachine):
    @rule(seed=st.integers())
    def step(self, seed):
        """One rule for all, since Hypothesis would leave most rules out of a run, and the faults lie between them."""
        rng = Random(f"{seed} {next(self.serials)}")
        possible = {method: weight for method, (choices, weight) in OPERATIONS.items() if choices(self.model)}
        [method] = rng.choices(list(possible), list(possible.values()))
        self.perform(method, rng)

    def perform(self, method, rng):
        print(method.__name__)
        method(self, rng, rng.choice(OPERATIONS[method][0](self.model)))

    @invariant()
    def all_is_as_the_model_says(self):
        shown = {game["id"]: game for game in self.get(f"{self.home}games/whole/?page_size=200")["results"]}
        assert len(shown) == len(self.model.games)
        for game in self.model.games:
            self.check(game, shown[game.id])
        self.club.refresh_from_db()
        bring_up_to_date(self.club)
        for variant, month in [("hongzhong", None), *(("zongyang", month) for month in (None, *self.model.seasons))]:
            rows = self.get(f"{self.home}leaderboard/?variant={variant}" + (f"&season=S{month}" if month else ""))
            figures = product(rows["results"], ("net_points", "games", "hands"))
            found = {(row["player"]["name"], name): row[name] for row, name in figures if row[name]}
            assert found == self.model.leaderboard(variant, month)


def test_every_operation_in_turn(client_for):
    machine, rng, waiting = Machine(client_for), Random(1), list(OPERATIONS)
    with machine.stack:
        while waiting:
            if method := next((each for each in waiting if OPERATIONS[each][0](machine.model)), None):
                machine.perform(method, rng)
                waiting.remove(method)
            else:
                machine.step(0)
            machine.all_is_as_the_model_says()


def test_any_sequence_of_operations(client_for):
    options = settings(
        max_examples=int(os.environ.get("MACHINE_RUNS", how_many(1, 2))),
        stateful_step_count=int(os.environ.get("MACHINE_STEPS", how_many(15, 40))),
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run(seed(os.environ.get("MACHINE_SEED", "1"))(lambda: Machine(client_for)), settings=options)

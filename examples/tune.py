"""Tune a bot's parameters with Optuna: `pip install optuna`, then `python examples/tune.py [TRIALS] [GAMES]`."""

import sys
from concurrent.futures import ProcessPoolExecutor

import optuna

from marabunta.bots import Bot
from marabunta.bots.loading import entrant
from marabunta.bots.simulator import compare, simulate


class Gunner(Bot):
    fleet = [(3, 2, 0, 3)] * 3
    scan_every = 8.0  # Each class attribute is a parameter.
    fire_within = 25

    def on_tick(self, vessel):
        enemy = vessel.nearest_enemy()
        if vessel.since_scan > self.scan_every:
            vessel.scan()
        elif enemy and vessel.distance(enemy) < self.fire_within and vessel.shot_is_clear(enemy):
            vessel.fire_torpedo(vessel.aim(enemy))
        elif enemy:
            vessel.move_toward(enemy, stop_at=3)


def tune(pool, trials=30, games=40):
    def wins(trial):
        scan_every, fire_within = trial.suggest_float("scan_every", 0.5, 10), trial.suggest_int("fire_within", 4, 25)
        bot = entrant(Gunner, scan_every=scan_every, fire_within=fire_within)
        return simulate([bot, "hunter"], games, seed=trial.number, mode="arena", executor=pool).wins[0]

    study = optuna.create_study(direction="maximize")
    study.optimize(wins, n_trials=trials)
    # The best of many trials was partly lucky, so check it on games that it has not seen.
    check = compare(entrant(Gunner, **study.best_params), Gunner, seed=-1, most_games=10 * games, executor=pool)
    print(study.best_params, check.verdict, f"{check.elo:+.0f} Elo")


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        tune(pool, *map(int, sys.argv[1:]))

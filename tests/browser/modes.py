"""The modes that the tests play. They fix each number that a test relies on, so the real ones can change."""


def at_every_level(**tables):
    return "\n".join(f"{name} = {[value] * 10}" for name, value in tables.items())


# Nobody can pay for a weapon, so it does not matter what a house bot would do with one.
UNARMED = "\n".join(f"{weapon}_cost = 1000" for weapon in ("torpedo", "laser", "iem", "mine"))
# No timer runs out unless a test shortens it, and without asteroids no test depends on where the seed put one.
QUICK = f"""
[rules]
max_asteroids = 0

[modes.duel]
countdown_seconds = 0.1
intermission_seconds = 0.1
wait_seconds = 0.2

[modes.duo]
countdown_seconds = 0.1
intermission_seconds = 0.1
round_seconds = 1
max_rounds = 1

# One vessel a fleet, so that no friend is in the way.
[modes.long]
like = "duel"
fleet_vessels = 1
start_energy = 100
{at_every_level(hit_points=5000)}
{UNARMED}

# Nobody can move either, so a house bot is never in the way.
[modes.still]
like = "long"
move_cost = 1000

[modes.patient]
like = "duel"
wait_seconds = 600
{UNARMED}

# Small beacons on a wide map, so that no vessel starts near one.
[modes.league]
like = "duel"
objective = "beacons"
target_points = 1_000_000
score_limit = 1
max_rounds = 1
wait_seconds = 600
size = [100, 100]
max_asteroids = 0
beacons_per_team = 2
beacon_radius = 2
fleet_vessels = 1
start_energy = 100
move_cost = 0
scan_cost = 0
move_cooldown_seconds = 0.1
torpedo_cooldown_seconds = 600
{at_every_level(move_range=30, radar_range=60)}

[modes.hyper]
like = "league"
size = [24, 24, 24, 24]

# Two vessels a fleet, each in sight and in reach of all the others.
[modes.close]
like = "duel"
size = [30, 30]
score_limit = 1
max_rounds = 1
fleet_vessels = 2
start_energy = 100
laser_cooldown_seconds = 0
freeze_seconds = 600
max_resources = 0
{at_every_level(hit_points=40, laser_range=30, iem_range=30, radar_range=40, move_range=30)}

[modes.sturdy]
like = "close"
size = [100, 100]
{at_every_level(hit_points=5000)}

[modes.trio]
like = "close"
seats = 3
max_seats = 10
{UNARMED}

[modes.frail]
like = "close"
seats = 3
{at_every_level(hit_points=1, laser_range=16)}

[modes.pairs]
like = "close"
seats = 4
min_seats = 4
max_seats = 4
teams = ["red", "blue"]

[modes.rocky]
like = "close"
max_asteroids = 6
mine_delay_seconds = 600

[modes.tactics]
countdown_seconds = 0.1
seats = 2
size = [60, 60]
max_resources = 0
target_points = 1_000_000
idle_seconds = 600
takeover_seconds = 600
start_energy = 20
supply_energy = 15
supply_hull = 3
{UNARMED}

# For a rival who is away: the computer ends their turns at once, and never moves or attacks.
[modes.solitaire]
like = "tactics"
takeover_seconds = 0.001
offline_penalty_seconds = 0
start_energy = 90
torpedo_cost = 10

[modes.hurried]
like = "tactics"
idle_seconds = 0.3

[modes.sudden]
like = "tactics"
personal_seconds = 0.2
"""

"""Short bots that each try one trick. The balance benchmark checks that none of them beats `queen`."""

from marabunta.bots import Bot
from marabunta.rules.fleet import trimmed_fleet


class Sitter(Bot):
    """Takes a beacon with each vessel, and fires at whatever it has just seen. The others build on it."""

    fleet = [(3, 1, 1, 1)] * 5
    weapons = ("torpedo",)

    def on_tick(self, vessel):
        enemy = min(self.fresh_enemies(), key=vessel.distance, default=None)
        if enemy:
            self.attack(vessel, enemy)
        self.fly(vessel, enemy)
        if vessel.since_scan > (0.7 if enemy else 1.2):
            vessel.scan()

    def fresh_enemies(self):
        return [enemy for enemy in self.chart.enemies() if self.now - enemy.seen_at < 1.5]

    def attack(self, vessel, enemy):
        for weapon in self.weapons:
            if self.now - enemy.seen_at < 0.25 and vessel.shot_is_clear(enemy, weapon):
                getattr(vessel, f"fire_{weapon}")(vessel.aim(enemy))

    def post(self, vessel):
        return self.beacons[self.vessels.index(vessel) % len(self.beacons)]

    def fly(self, vessel, enemy):
        if not vessel.is_in(post := self.post(vessel)):
            vessel.move_toward(post)

    def step(self, vessel, reach=2):
        way = tuple(self.random.randint(-reach, reach) for _ in vessel.position)
        return any(way) and vessel.path_is_clear(way) and vessel.move(way)


class Metronome(Sitter):
    """Mines its beacon, and steps aside on a beat that is meant to spoil a patient gunner's aim."""

    weapons = ("torpedo", "laser")

    def fly(self, vessel, enemy):
        on_the_beat = enemy and round(self.now * 10) % 14 == 0
        if vessel.distance(post := self.post(vessel)) > 4:
            if vessel.move_toward(post) and vessel.distance(post) < 9:
                vessel.drop_mine()
        elif on_the_beat:
            self.step(vessel)


class Ball(Sitter):
    """The whole fleet goes for one of the rival's beacons at a time."""

    fleet = [(2, 2, 1, 1)] * 5
    weapons = ("iem", "torpedo", "laser")

    def post(self, vessel):
        theirs = [beacon for beacon in self.beacons if beacon.contested or beacon.holder not in (None, self.team)]
        return min(theirs or self.beacons, key=self.vessels[0].distance)

    def fly(self, vessel, enemy):
        vessel.move_toward(enemy or self.post(vessel), stop_at=6 if enemy else 2)


class TwoPacks(Ball):
    """Two groups, so that the rival can't simply hold the beacons where one is not."""

    def post(self, vessel):
        wanted = sorted(self.beacons, key=lambda beacon: beacon.holder == self.team and not beacon.contested)
        return wanted[self.vessels.index(vessel) % 2]

    def fly(self, vessel, enemy):
        super().fly(vessel, enemy if enemy and vessel.distance(enemy) < 25 else None)


class Majority(Sitter):
    """Leaves one beacon to the rival, fights in pairs, and backs away over mines."""

    fleet = [(2, 1, 2, 1)] * 5
    weapons = ("iem", "torpedo", "laser")

    def on_start(self):
        self.wanted = sorted(self.beacons, key=self.vessels[0].distance)[:-1]

    def post(self, vessel):
        return self.wanted[self.vessels.index(vessel) % len(self.wanted)]

    def fly(self, vessel, enemy):
        if enemy and vessel.distance(enemy) < 12 and vessel.is_in(self.post(vessel)):
            if self.step(vessel, 4):
                vessel.drop_mine()
        else:
            super().fly(vessel, enemy)


class Turtle(Majority):
    """Is the first to half of the beacons, and then only defends its lead."""

    fleet = [(1, 1, 3, 1)] * 5

    def on_start(self):
        self.wanted = sorted(self.beacons, key=self.vessels[0].distance)[: len(self.beacons) // 2]


class Runner(Sitter):
    """Never fights: it flees to whichever beacon is free."""

    fleet = [(1, 0, 4, 1)] * 5
    weapons = ()

    def post(self, vessel):
        def busy(beacon):
            watched = any(self.chart.torus.distance(one.position, beacon.position) < 16 for one in self.fresh_enemies())
            others = sum(other.is_in(beacon) for other in self.vessels if other is not vessel)
            return 200 * watched + 80 * (others + (beacon.holder not in (None, self.team))) + vessel.distance(beacon)

        return min(self.beacons, key=busy)


class Kamikaze(Sitter):
    """Rams, and blows itself up when it is nearly done."""

    fleet = [(3, 0, 2, 1)] * 5

    def fly(self, vessel, enemy):
        if not enemy:
            super().fly(vessel, enemy)
        elif vessel.hp < 25 and vessel.distance(enemy) <= self.rules.blast_radius:
            vessel.self_destruct()
        elif not vessel.move(vessel.aim(enemy)):
            vessel.move_toward(enemy, stop_at=1)


class Sniper(Sitter):
    """Outranges the rival with frail hulls, and backs away from whatever comes near."""

    fleet = [(0, 3, 1, 2)] * 5
    weapons = ("iem", "laser", "torpedo")

    def fly(self, vessel, enemy):
        if enemy and vessel.distance(enemy) < vessel.ranges["laser"] - 1:
            vessel.move_toward(self.chart.torus.shift(vessel.position, [-part for part in vessel.aim(enemy)]))
        else:
            super().fly(vessel, enemy)


class Freezer(Sitter):
    """Ignores the beacons, freezes what it finds, and torpedoes it."""

    fleet = [(2, 2, 0, 3), (1, 2, 0, 3), *[(1, 2, 0, 0)] * 4]
    weapons = ("iem", "torpedo")

    def fly(self, vessel, enemy):
        if vessel.can_afford(45):
            vessel.move_toward(enemy or tuple(map(self.random.randrange, self.chart.torus.size)), stop_at=8)


class FirstStrike(Freezer):
    """On a fair map the rival starts half the map away, so it fires there without a scan, as soon as it can."""

    def on_start(self):
        self.struck = set()

    def on_tick(self, vessel):
        if vessel in self.struck:
            super().on_tick(vessel)
        elif vessel.fire_iem(self.random.choice([(1, 0), (0, 1), (1, 1)])):
            self.struck.add(vessel)


class Kiter(Sitter):
    """By turns: fires, then ends its turn out of range."""

    @classmethod
    def fleet_for(cls, rules):
        return trimmed_fleet([(1, 1, 1, 4), *[(1, 1, 1, 0)] * 4, (1, 1, 1, 3)], rules)

    def on_tick(self, vessel):
        if self.chart.age(vessel.position) > 0 and max(self.vessels, key=lambda one: one.radar_range).scan():
            return
        if enemy := min(self.fresh_enemies(), key=vessel.distance, default=None):
            self.attack(vessel, enemy)
            if vessel.distance(enemy) <= vessel.ranges["torpedo"] + 1:
                vessel.move_toward(self.chart.torus.shift(vessel.position, [-part for part in vessel.aim(enemy)]))


TRICKS = {
    "league": [Sitter, Metronome, Ball, TwoPacks, Majority, Turtle, Runner, Kamikaze, Sniper, Freezer],
    "duel": [Freezer, FirstStrike],
    "tactics": [Kiter],
}

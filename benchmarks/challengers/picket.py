"""One vessel to a beacon: each lays mines, hovers just outside queen's reach, and freezes lone vessels from afar."""

from itertools import product
from math import cos, dist, hypot, sin

from marabunta.bots import Bot

WAYS = {(round(k * cos(a * 0.2618)), round(k * sin(a * 0.2618))) for a in range(24) for k in (1, 2.5, 4, 5, 6, 7, 8)}


class Picket(Bot):
    fleet = [(0, 2, 2, 2)] * 5
    raid_share, pair_share, charge, loyalty = 0.9, 0.1, 55, 12
    keep, outranges = 16.1, 10

    def on_start(self):
        self.heard, self.looked, self.ice, self.trail, self.goal, self.planned = set(), {}, {}, {}, {}, -9
        self.nest = self.beacons[min(range(6), key=lambda i: self.vessels[0].distance(self.beacons[i])) ^ 1].position

    def on_event(self, vessel, event):
        foreign = getattr(event, "what", "") == "move" and not event.vessel.startswith(vessel.name.split(":")[0] + ":")
        if foreign and all(e.name != event.vessel or vessel.distance(e) > 24 for e in self.chart.enemies()):
            self.heard.add(vessel.number)

    def plan(self):
        self.planned, gap, gains = self.now, self.chart.torus.distance, []
        recent = [enemy for enemy in self.chart.enemies() if self.now - enemy.seen_at < 8]
        for beacon in self.beacons:
            foes = sum(gap(enemy.position, beacon.position) < 15 for enemy in recent)
            theirs = beacon.holder not in (None, self.team)
            one, two = (self.raid_share, self.pair_share) if theirs else (1, 0.3 * bool(foes))
            open_to_us = foes <= 2 and not (beacon.position == self.nest and self.now < 12)
            gains.append([200 * open_to_us * share for share in (0, one, one + two, *[one + two + 0.1] * 3)])
        trips = [
            [v.distance(b) - self.loyalty * (self.goal.get(v.number) == i) for i, b in enumerate(self.beacons)]
            for v in self.vessels
        ]

        def value(picks):
            return sum(gains[i][picks.count(i)] for i in set(picks)) - sum(
                t[i] for t, i in zip(trips, picks, strict=True)
            )

        choices = [sorted(range(6), key=trip.__getitem__)[: 4 if self.now else 6] for trip in trips]
        self.goal = {
            vessel.number: pick for vessel, pick in zip(self.vessels, max(product(*choices), key=value), strict=True)
        }

    def frozen_for(self, enemy):
        return 2 + max(self.ice.get(enemy.name, -99), self.ice.get(enemy.position, -99)) - self.now

    def shoot(self, vessel, enemy):
        aim = vessel.aim(enemy)
        if self.frozen_for(enemy) < -5 and vessel.shot_is_clear(enemy, "iem") and vessel.fire_iem(aim):
            self.ice[enemy.name or 0] = self.ice[enemy.position] = self.now
        slack = max(self.frozen_for(enemy), 0.5 + (enemy.moved_at or -9) - self.now, 0.3)
        if max(map(abs, aim)) / 20 <= slack + 0.01 and vessel.energy > 16 and vessel.shot_is_clear(enemy):
            vessel.fire_torpedo(aim)
        if vessel.energy > 33 and vessel.shot_is_clear(enemy, "laser"):
            vessel.fire_laser(aim)

    def on_tick(self, vessel):
        if self.now - self.planned > (1.5 if self.now > 5 else 5):
            self.plan()
        beacon = self.beacons[self.goal[vessel.number]]
        foes = [e for e in self.chart.enemies() if vessel.distance(e) < 32 and self.now - e.seen_at < 3]
        foes.sort(key=vessel.distance)
        blind_for = self.now - self.looked.get(vessel.number, -9)
        unsure = vessel.number in self.heard and blind_for > 0.15
        self.heard.discard(vessel.number)
        if (unsure or blind_for > (0.55 if vessel.energy > 90 else 1.15)) and vessel.scan():
            self.looked[vessel.number] = self.now
        for enemy in foes:
            self.trail[enemy.position] = self.now
            if enemy.name or not unsure:
                self.shoot(vessel, enemy)
        if vessel.cooldown("move") == 0 and not foes and vessel.distance(beacon) > 16:
            vessel.move_toward(beacon)
        elif vessel.cooldown("move") == 0 and (foes or not vessel.is_in(beacon) or round(self.now * 10) % 6 == 0):
            self.steer(vessel, beacon, foes)

    def steer(self, vessel, beacon, foes):
        mines = [vessel.aim(mine) for mine in self.chart.own_mines if vessel.distance(mine) < 16]
        near, goal = vessel.distance(foes[0]) if foes else 99, vessel.aim(beacon)
        pals = [vessel.aim(pal.destination or pal.position) for pal in self.vessels if pal is not vessel]
        lay = near < 22 or (hypot(*goal) < 9 and len(mines) < 3)
        if lay and vessel.energy > 9 and vessel.drop_mine():
            mines.append((0, 0))
        threats = {vessel.aim(e): self.keep + (not e.name) - 6 * max(0, self.frozen_for(e) // 0.61) for e in foes}
        armed = foes and self.frozen_for(foes[0]) < -5 and vessel.cooldown("iem") == 0 and vessel.energy > self.charge
        armed = armed and all(vessel.distance(other) > 20 for other in foes[1:])
        armed = armed and not 0.45 < self.now - (foes[0].moved_at or -9) < 0.65
        prey = vessel.aim(foes[0]) if foes and (armed or self.frozen_for(foes[0]) > 0.65) else None
        steps = [vessel.aim(cell) for cell in self.trail if vessel.distance(cell) < 12]

        def cost(way):
            total = max(0, dist(way, goal) - 6) + 3 * (dist(way, goal) > 6) + 0.05 * hypot(*way) + 0.5 * any(way)
            for spot, safe in threats.items():
                gap = dist(way, spot)
                if not (armed and spot == prey and self.outranges < gap <= vessel.ranges["iem"]):
                    total += 4 * (max(0, safe - gap) + (gap < safe))
                total += 5 * (near < 14 and abs(spot[0] * way[1] - spot[1] * way[0]) < 1.2 * hypot(*spot))
                total -= 2 * any(dist(way, mine) + dist(mine, spot) < gap + 2 for mine in mines)
            total -= 10 * bool(prey and dist(way, prey) <= vessel.ranges["laser"])
            total += sum(5 * (dist(way, mine) <= 4) + 99 * (way == mine) for mine in mines)
            total += sum(2 * (dist(way, pal) < 4) for pal in pals)
            return total + 6 * (any(way) and any(dist(way, step) <= 4 for step in steps))

        for way in sorted([way for way in WAYS if hypot(*way) <= vessel.move_range] + [(0, 0)], key=cost):
            if not any(way) or (vessel.path_is_clear(way) and vessel.move(way)):
                return


class Ghost(Picket):
    raid_share, pair_share, charge, loyalty = 0.8, 0.3, 40, 25


class WaryPicket(Picket):
    """With its distances set for the fleet that queen flies today, as are the next one's."""

    keep = 17.1


class LongPicket(Picket):
    fleet = [(0, 3, 2, 1)] * 5
    keep, outranges = 17.1, 11

"""Four unarmed vessels lead queen over heaps of three mines, which long fuses arm at once. A fifth outranges her."""

from math import cos, hypot, radians, sin

from marabunta.bots import Bot


class Lure(Bot):
    fleet = [(0, 0, 3, 2)] * 4 + [(0, 4, 4, 2)]
    keep = 16.6
    lure = 0.4
    held_cost, crowd_cost, risk_cost = 110, 130, 40

    def on_start(self):
        self.startled, self.goals, self.fuses, self.planned = set(), {}, {}, -9

    def on_event(self, ship, event):
        foreign = getattr(event, "what", "") == "move" and event.vessel.split(":")[0] != ship.name.split(":")[0]
        if foreign and all(foe.name != event.vessel for foe in self.chart.enemies()):
            self.startled.add(ship.number)

    def plan(self):
        """Give each vessel a beacon of its own: a near one, and a free one if there is any."""
        free, old, self.goals, self.planned = list(self.vessels), self.goals, {}, self.now
        foes = [foe.position for foe in self.chart.enemies() if self.now - foe.seen_at < 4]
        held = {beacon.position for beacon in self.beacons if beacon.holder not in (None, self.team)}

        def cost(pair):
            ship, beacon = pair
            cell = beacon.position
            extra = self.crowd_cost * list(self.goals.values()).count(cell) + self.held_cost * (cell in held)
            if beacon.holder != self.team and cell not in self.chart.own_mines:
                extra += self.risk_cost * any(self.chart.torus.distance(foe, cell) < 25 for foe in foes)
            return ship.distance(cell) + extra - 15 * (old.get(ship.number) == cell)

        while free:
            ship, beacon = min(((ship, beacon) for ship in free for beacon in self.beacons), key=cost)
            free.remove(ship)
            self.goals[ship.number] = beacon.position

    def on_tick(self, ship):
        if self.now - self.planned > 1:
            self.plan()
        goal = self.goals[ship.number]
        foes = [foe for foe in self.chart.enemies() if ship.distance(foe) < 32 and self.now - foe.seen_at < 4]
        period = 0.45 if ship.energy > 12 else 1.05
        due = ship.since_scan > period and ship.cooldown("move") < 0.15  # Look just before each move.
        if due or ship.number in self.startled:
            ship.scan()
        self.startled.discard(ship.number)
        for foe in foes:
            if ship.energy > 35 and ship.shot_is_clear(foe, "laser"):
                ship.fire_laser(ship.aim(foe))
            if ship.energy > 25 and ship.shot_is_clear(foe):
                ship.fire_torpedo(ship.aim(foe))
        laid, fuse = self.fuses.get((ship.number, goal), (0, self.now + 8.4))
        calm = all(ship.distance(foe) > self.keep for foe in foes)
        if ship.position == goal and laid < 3 and calm and fuse > self.now + 0.2:
            if ship.drop_mine(max(1, fuse - self.now)):
                self.fuses[ship.number, goal] = laid + 1, fuse
        elif ship.cooldown("move") == 0:
            if ship.position == goal:
                ship.drop_mine()
                self.fuses.pop((ship.number, goal), None)
            if foes or ship.distance(goal) <= 20:
                self.step(ship, goal, foes)
            else:
                ship.move_toward(goal)

    def step(self, ship, goal, foes):
        """Stay in the beacon if that is safe. Else back off, with the stack between us and her."""
        torus = self.chart.torus
        mines = [torus.offset(ship.position, cell) for cell in self.chart.own_mines if ship.distance(cell) < 20]
        threats = [torus.offset(ship.position, foe.position) for foe in sorted(foes, key=ship.distance)]
        centre = torus.offset(ship.position, goal)
        bare = goal not in self.chart.own_mines and ship.position != goal and not foes

        def gap(one, other):
            return hypot(one[0] - other[0], one[1] - other[1])

        def cost(way):
            far = gap(centre, way)
            total = 0.3 * max(0, far - 6) + 2 * (far > 6) + 0.03 * hypot(*way) + bare * (far * 0.3 + (far > 0))
            total += sum(2 * max(0, self.keep - gap(threat, way)) for threat in threats)
            if threats and mines:
                detour = min(gap(threats[0], mine) + gap(mine, way) for mine in mines) - gap(threats[0], way)
                total += self.lure * detour
            return total + sum(2 * (gap(mine, way) <= 4) + 99 * (mine == way) for mine in mines)

        spans = (2.3, 3.6, ship.move_range * 0.6, ship.move_range * 0.8, ship.move_range + 0.6)
        angles = [radians(degrees) for degrees in range(0, 360, 15)]
        ways = {(int(span * cos(angle)), int(span * sin(angle))) for angle in angles for span in spans}
        for way in sorted(ways | {(0, 0), centre}, key=cost):
            if not any(way) or (ship.path_is_clear(way) and ship.move(way)):
                return


class Bait(Lure):
    fleet = [(0, 0, 4, 2)] * 5
    keep = 16.1


class WaryLure(Lure):
    """With its distance set for the fleet that queen flies today: just over her move and her IEM."""

    keep = 17.6

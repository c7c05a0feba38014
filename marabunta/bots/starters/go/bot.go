// A starter bot. It spreads its vessels over the beacons, scans as it goes, and fires at what it has just seen.
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand"
	"sort"
)

// Try `--param scanEvery=10`. Both are in ticks.
var params = struct{ ScanEvery, ScanEveryInFight int }{20, 8}

type Sighting struct {
	At   Cell
	Tick int
}

// Bot is what is known in one round.
type Bot struct {
	Snapshot
	Torus
	random    *rand.Rand // Seeded, so that a game can be played again.
	obstacles map[string]Cell
	enemies   []Sighting
	scans     map[int]Sighting
	goals     map[int]Cell
	taken     []Cell // This tick's moves so far, so that two vessels don't collide.
	draw      []Drawing
}

func NewBot(snapshot Snapshot) *Bot {
	return &Bot{
		Snapshot: snapshot, Torus: Torus(snapshot.Match.Size), random: rand.New(rand.NewSource(snapshot.You.Seed)),
		obstacles: map[string]Cell{}, scans: map[int]Sighting{}, goals: map[int]Cell{},
	}
}

func (b *Bot) Play(tick Tick) TickDone {
	for _, vessel := range tick.Vessels {
		if vessel.Scanned {
			b.noteScan(vessel, tick)
		}
	}
	b.forget(func(enemy Sighting) bool { return tick.Tick-enemy.Tick >= 50 })
	for _, refused := range tick.Refused {
		log.Println("refused:", refused.Message)
	}

	b.taken, b.draw = nil, nil
	for _, enemy := range b.enemies {
		b.draw = append(b.draw, Drawing{Type: "mark", At: enemy.At, Color: "red"})
	}
	var orders []Order
	for place, vessel := range tick.Vessels {
		if command := b.decide(vessel, place, tick); command != nil {
			orders = append(orders, Order{vessel.Vessel, *command})
		}
	}
	return TickDone{"tick.done", tick.Tick, orders, b.draw}
}

func (b *Bot) decide(vessel Vessel, place int, tick Tick) *Command {
	if vessel.Frozen {
		return nil
	}
	here, enemy, blockers := vessel.Position, b.nearestEnemy(vessel), friendsOf(vessel, tick)
	for _, obstacle := range b.obstacles {
		if b.Distance(here, obstacle) < 14 {
			blockers = append(blockers, obstacle)
		}
	}
	inRange := enemy != nil && b.Distance(here, enemy.At) <= math.Min(b.reach(vessel, "fire_torpedo"), 12)
	if inRange && tick.Tick-enemy.Tick <= 3 && b.can(vessel, "fire_torpedo", 0) {
		if way := b.Offset(here, enemy.At); way.Length() > 0 && b.IsClear(here, way, blockers) {
			log.Println("vessel", vessel.Vessel, "fires at", enemy.At)
			return &Command{"fire_torpedo", way}
		}
	}

	// A scan is only worth its energy if there is enough left to act on it.
	scan, scanned := b.scans[vessel.Vessel]
	sight, every, spare := 0.0, params.ScanEvery, 0.0
	if scanned {
		sight = b.reach(vessel, "scan_radar") - b.Offset(scan.At, here).Manhattan()
	}
	if inRange {
		every, spare = params.ScanEveryInFight, b.row("fire_torpedo").Cost
	}
	if sight < 4 || tick.Tick-scan.Tick >= every {
		if b.can(vessel, "scan_radar", spare) {
			return &Command{Type: "scan_radar"}
		}
		return nil
	}

	goal := b.goal(vessel, place, tick, enemy)
	if goal == nil || !b.can(vessel, "move", 0) {
		return nil
	}
	b.draw = append(b.draw, Drawing{Type: "line", At: here, To: here.Plus(b.Offset(here, goal)), Color: "gray"})
	for _, other := range b.enemies {
		blockers = append(blockers, other.At)
	}
	way := b.step(here, goal, math.Min(b.reach(vessel, "move"), 10), sight, append(blockers, b.taken...))
	if way == nil {
		return nil
	}
	for _, share := range []float64{0.25, 0.5, 0.75, 1} {
		b.taken = append(b.taken, here.Plus(way.Times(share)))
	}
	return &Command{"move", way}
}

// goal is a beacon if the mode has any. Or else an enemy, or somewhere to look for one. It is nil to stay.
func (b *Bot) goal(vessel Vessel, place int, tick Tick, enemy *Sighting) Cell {
	here, beacons := vessel.Position, tick.Beacons
	if len(beacons) > 0 {
		sort.SliceStable(beacons, func(i, j int) bool { return beacons[i].At.Length() < beacons[j].At.Length() })
		if beacon := beacons[place%len(beacons)]; b.Distance(here, beacon.At) > beacon.Radius-1 {
			return beacon.At
		}
		return nil
	}
	if enemy != nil {
		if b.Distance(here, enemy.At) > 8 {
			return enemy.At
		}
		return nil
	}
	if goal := b.goals[vessel.Vessel]; goal == nil || b.Distance(here, goal) < 8 {
		goal = nil
		for _, size := range b.Torus {
			goal = append(goal, b.random.Intn(size))
		}
		b.goals[vessel.Vessel] = goal
	}
	return b.goals[vessel.Vessel]
}

// step is, of a few moves within reach and sight, the clear one that ends nearest the goal. Asteroids are fatal.
func (b *Bot) step(here, goal Cell, reach, sight float64, blockers []Cell) (best Cell) {
	way, least := b.Offset(here, goal), math.Inf(1)
	if way.Length() == 0 {
		return nil
	}
	stride := math.Max(math.Min(math.Min(reach, way.Length()-3), sight*way.Length()/way.Manhattan()), 2)
	for attempt := 0; attempt < 12; attempt++ {
		move := way.Times(stride / way.Length() * (1 - float64(attempt)/14))
		for axis := range move {
			if attempt > 0 {
				move[axis] += b.random.Intn(5) - 2
			}
		}
		left := b.Distance(here.Plus(move), goal)
		possible := move.Length() > 0 && move.Length() <= reach && move.Manhattan() <= sight
		if possible && left < least && b.IsClear(here, move, blockers) {
			best, least = move, left
		}
	}
	return best
}

func (b *Bot) noteScan(vessel Vessel, tick Tick) {
	here, radar := vessel.Position, b.reach(vessel, "scan_radar")
	b.scans[vessel.Vessel] = Sighting{here, tick.Tick}
	b.forget(func(enemy Sighting) bool { return b.Offset(here, enemy.At).Manhattan() <= radar })
	for _, event := range vessel.Events {
		if event.Type != "active_scan" {
			continue
		}
		at := b.Offset(make(Cell, len(here)), here.Plus(event.Position))
		friendly := false
		for _, friend := range friendsOf(vessel, tick) {
			friendly = friendly || b.Distance(friend, at) == 0
		}
		if event.What == "asteroid" || event.What == "mine" {
			b.obstacles[fmt.Sprint(at)] = at
		} else if event.What == "vessel" && !friendly {
			b.enemies = append(b.enemies, Sighting{at, tick.Tick})
		}
	}
}

func (b *Bot) forget(gone func(Sighting) bool) {
	var kept []Sighting
	for _, enemy := range b.enemies {
		if !gone(enemy) {
			kept = append(kept, enemy)
		}
	}
	b.enemies = kept
}

func (b *Bot) nearestEnemy(vessel Vessel) (nearest *Sighting) {
	for i, enemy := range b.enemies {
		if nearest == nil || b.Distance(vessel.Position, enemy.At) < b.Distance(vessel.Position, nearest.At) {
			nearest = &b.enemies[i]
		}
	}
	return nearest
}

func friendsOf(vessel Vessel, tick Tick) (cells []Cell) {
	for _, other := range tick.Vessels {
		if other.Vessel != vessel.Vessel {
			cells = append(cells, other.Position)
		}
	}
	for _, ally := range tick.Allies {
		cells = append(cells, ally.Position)
	}
	return cells
}

func (b *Bot) row(command string) Row {
	for _, row := range b.You.Commands {
		if row.Type == command {
			return row
		}
	}
	panic("there is no command " + command)
}

func (b *Bot) reach(vessel Vessel, command string) float64 {
	row := b.row(command)
	return row.Ranges[b.You.Vessels[vessel.Vessel-1].Stats[row.Stat]]
}

func (b *Bot) can(vessel Vessel, command string, spare float64) bool {
	return vessel.Energy >= b.row(command).Cost+spare && vessel.Cooldowns[command] == 0
}

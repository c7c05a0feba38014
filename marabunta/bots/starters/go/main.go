// The messages, and the loop that reads them. The bot's own thinking is in bot.go.
// Each line of standard input is a message. Each `tick` needs one `tick.done`. Anything else that you print is your log.
package main

import (
	"bufio"
	"encoding/json"
	"log"
	"os"
	"strconv"
	"time"
)

// Snapshot is a `match.stateChanged`. Add the fields that you need to these types: the others are ignored.
type Snapshot struct {
	Match struct {
		Size        Cell
		RoundNumber int
	}
	You struct {
		Seed     int64
		Vessels  []struct{ Stats [4]int }
		Commands []Row
	}
}

// Row gives a command's cost, and its range for each value of one of a vessel's stats.
type Row struct {
	Type   string
	Cost   float64
	Stat   int
	Ranges []float64
}

type Tick struct {
	Tick    int
	Vessels []Vessel
	Allies  []struct{ Position Cell }
	Beacons []Beacon
	Refused []struct{ Message string }
}

type Vessel struct {
	Vessel, HP      int
	Energy          float64
	Position        Cell
	Frozen, Scanned bool
	Cooldowns       map[string]int
	Events          []struct {
		Type, What string
		Position   Cell
	}
}

type Beacon struct {
	At     Cell
	Radius float64
	Holder string
}

type Command struct {
	Type      string `json:"type"`
	Direction Cell   `json:"direction,omitempty"`
}

type Order struct {
	Vessel  int     `json:"vessel"`
	Command Command `json:"command"`
}

type Drawing struct {
	Type  string `json:"type"`
	At    Cell   `json:"at"`
	To    Cell   `json:"to,omitempty"`
	Text  string `json:"text,omitempty"`
	Color string `json:"color,omitempty"`
}

type TickDone struct {
	Type     string    `json:"type"`
	Tick     int       `json:"tick"`
	Commands []Order   `json:"commands,omitempty"`
	Draw     []Drawing `json:"draw,omitempty"`
}

func main() {
	log.SetFlags(0)
	if given := os.Getenv("MARABUNTA_PARAMS"); given != "" {
		decode([]byte(given), &params)
	}
	var bot *Bot
	input, output := bufio.NewScanner(os.Stdin), json.NewEncoder(os.Stdout)
	input.Buffer(nil, 1<<26)
	for input.Scan() {
		var message struct{ Type string }
		decode(input.Bytes(), &message)
		switch message.Type {
		case "match.stateChanged":
			var snapshot Snapshot
			decode(input.Bytes(), &snapshot)
			if bot == nil || snapshot.Match.RoundNumber != bot.Match.RoundNumber {
				bot = NewBot(snapshot)
			}
		case "tick":
			var tick Tick
			decode(input.Bytes(), &tick)
			if strconv.Itoa(tick.Tick) == os.Getenv("MARABUNTA_BREAK_AT") {
				awaitDebugger()
			}
			if err := output.Encode(bot.Play(tick)); err != nil {
				log.Fatal(err)
			}
		}
	}
}

func decode(line []byte, into any) {
	if err := json.Unmarshal(line, into); err != nil {
		log.Fatal(err)
	}
}

var waiting bool

// awaitDebugger is where --break-at stops.
func awaitDebugger() {
	log.Printf("Run `dlv attach %d`, then `break Play`, `set main.waiting = false` and `continue`", os.Getpid())
	for waiting = true; waiting; {
		time.Sleep(100 * time.Millisecond)
	}
}

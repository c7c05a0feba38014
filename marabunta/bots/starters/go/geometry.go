package main

import "math"

// Cell is a position or a way. It has 2 to 4 axes.
type Cell []int

func (c Cell) Plus(way Cell) Cell {
	sum := make(Cell, len(c))
	for axis := range c {
		sum[axis] = c[axis] + way[axis]
	}
	return sum
}

func (c Cell) Times(share float64) Cell {
	scaled := make(Cell, len(c))
	for axis, part := range c {
		scaled[axis] = int(math.Round(float64(part) * share))
	}
	return scaled
}

func (c Cell) Dot(other Cell) (sum float64) {
	for axis := range c {
		sum += float64(c[axis] * other[axis])
	}
	return sum
}

func (c Cell) Length() float64 { return math.Sqrt(c.Dot(c)) }

// Manhattan is the distance that radar goes by.
func (c Cell) Manhattan() (sum float64) {
	for _, part := range c {
		sum += math.Abs(float64(part))
	}
	return sum
}

// Torus is the universe's size. It wraps round on each axis.
type Torus Cell

// Offset is the shortest way from one cell to another.
func (t Torus) Offset(from, to Cell) Cell {
	way := make(Cell, len(t))
	for axis, size := range t {
		way[axis] = ((to[axis]-from[axis]+size/2)%size+size)%size - size/2
	}
	return way
}

func (t Torus) Distance(from, to Cell) float64 { return t.Offset(from, to).Length() }

// IsClear says whether a straight way passes wide of all these cells.
func (t Torus) IsClear(from, way Cell, cells []Cell) bool {
	for _, cell := range cells {
		toCell := t.Offset(from, cell)
		along := math.Min(toCell.Dot(way)/way.Dot(way), 1)
		squaredGap := toCell.Dot(toCell) - 2*along*toCell.Dot(way) + along*along*way.Dot(way)
		if along > 0 && squaredGap <= 0.81 {
			return false
		}
	}
	return true
}

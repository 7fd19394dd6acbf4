package workers

import (
	"container/heap"
	"container/list"
)

// A rota is a line in which owners wait for their turn.
type rota[T any] struct{ line list.List }

// A turn is one owner's place in a rota.
type turn[T any] struct {
	owner T
	place *list.Element
}

// join puts t at the back, unless it is in line already.
func (r *rota[T]) join(t *turn[T]) {
	if t.place == nil {
		t.place = r.line.PushBack(t)
	}
}

func (r *rota[T]) leave(t *turn[T]) {
	if t.place != nil {
		r.line.Remove(t.place)
		t.place = nil
	}
}

// first returns the owner at the front, or the zero value if there is none.
func (r *rota[T]) first() (owner T) {
	if front := r.line.Front(); front != nil {
		return front.Value.(*turn[T]).owner
	}
	return owner
}

// A backlog counts one owner's waiting tasks.
type backlog[T any] struct {
	owner T
	size  int
	index int // in its ranking, while size is above zero
}

// A ranking is a heap of the backlogs that are not empty, the largest on top.
type ranking[T any] []*backlog[T]

func (r *ranking[T]) grow(b *backlog[T]) {
	if b.size++; b.size == 1 {
		heap.Push(r, b)
	} else {
		heap.Fix(r, b.index)
	}
}

func (r *ranking[T]) shrink(b *backlog[T]) {
	if b.size--; b.size == 0 {
		heap.Remove(r, b.index)
	} else {
		heap.Fix(r, b.index)
	}
}

func (r *ranking[T]) largest() T { return (*r)[0].owner }

func (r *ranking[T]) Len() int           { return len(*r) }
func (r *ranking[T]) Less(i, j int) bool { return (*r)[i].size > (*r)[j].size }

func (r *ranking[T]) Swap(i, j int) {
	s := *r
	s[i], s[j] = s[j], s[i]
	s[i].index, s[j].index = i, j
}

func (r *ranking[T]) Push(x any) {
	b := x.(*backlog[T])
	b.index = len(*r)
	*r = append(*r, b)
}

func (r *ranking[T]) Pop() any { return pop((*[]*backlog[T])(r)) }

// shift removes and returns the first element, keeping no reference to it.
func shift[T any](s *[]T) (first T) {
	first, (*s)[0] = (*s)[0], first
	*s = (*s)[1:]
	return first
}

// pop removes and returns the last element, keeping no reference to it.
func pop[T any](s *[]T) (last T) {
	end := len(*s) - 1
	last, (*s)[end] = (*s)[end], last
	*s = (*s)[:end]
	return last
}

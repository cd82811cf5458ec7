package breach

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
)

// Memory estimates the bytes that [Doors] or [Costs] needs for the heuristic's
// answer, on a map of that size with so many doors. Each place and each separate
// open area adds about as much as a door. The exact search can use any more.
func Memory(width, height int, doors int64, conn grid.Conn) int64 {
	return mapBytes(width, height) + graphBytes(doors, doors*int64(len(stepsOf(conn))))
}

// mapBytes is for the two masks, the doors' tiles and the index of open runs.
func mapBytes(width, height int) int64 {
	words := float64((width+63)/64) * float64(height)
	return budget.Bytes(20*words + 12*float64((width+7)/8)*float64(height/8+4))
}

// graphBytes is for a graph and all that the heuristic makes of it: the dual
// ascent, the subgraph of likely nodes, and their queues.
func graphBytes(nodes, links int64) int64 {
	return budget.Bytes(80*float64(nodes) + 12*float64(links))
}

const (
	// localSearchShare is the bytes a node of graphBytes that the local search may
	// use. It needs more only for a tree that has most of the nodes, as in a corridor.
	localSearchShare = 16
	bytesPerTreeNode = 64
)

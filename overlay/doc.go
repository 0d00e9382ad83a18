// Package overlay lets the nodes of a peer-to-peer overlay draw uniform samples
// of each other, knowing only their neighbors. It implements Random Weight
// Distribution (Awan, Ferreira, Jagannathan and Grama 2004) beside the
// Metropolis and max-degree chains, and the shorter [Levelled] walk.
//
// A [Node] is a state machine with no transport, clock or goroutine. [Local]
// runs a graph's nodes in one process, and package natsoverlay runs them over NATS.
//
// Invariants, under any loss, repetition and reordering of messages:
//   - At every instant a node's probabilities are non-negative and sum to 1.
//   - Whenever both ends of an edge are idle, they give it the same weight.
//   - While its neighbors stay the same, a node of degree d makes at most
//     (1 − d/ρ)/δ + d INCREASE requests.
package overlay

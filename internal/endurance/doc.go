// Package endurance holds no code. Its tests run the built command against
// loopback servers through kills, faults and hostile replies, and its benchmarks
// measure the command's speed and growth. They need Linux.
package endurance

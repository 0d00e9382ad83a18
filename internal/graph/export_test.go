package graph

// Stationary returns the distribution that the chain tends to. It is read-only.
func (c *Chain) Stationary() []float64 { return c.stationary }

// Package lab runs experiments on whole graphs, where the truth is known. Each
// gives a [Report], which prints as text, JSON or an HTML page with plots.
package lab

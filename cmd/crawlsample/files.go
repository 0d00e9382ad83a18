package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/crawlsample/crawlsample/internal/atomicfile"
)

// checkOutputs finds out, before any request is spent, that each named output
// can be written and would not replace an input.
func checkOutputs(outputs, inputs []string) error {
	for _, path := range outputs {
		if path == "" {
			continue
		}
		if err := atomicfile.Check(path, inputs...); err != nil {
			return err
		}
		inputs = append(inputs, path)
	}
	return nil
}

// writeOutput fills the named file, or stdout if none is named.
func writeOutput(cmd *cobra.Command, path string, fill func(io.Writer) error) error {
	if path == "" {
		return fill(cmd.OutOrStdout())
	}
	if err := atomicfile.Check(path); err != nil {
		return err
	}
	return atomicfile.Write(path, fill)
}

//go:build !unix

package fetch

func descriptors() int { return manyDescriptors }

"""Makes the files of inputs/shapes."""

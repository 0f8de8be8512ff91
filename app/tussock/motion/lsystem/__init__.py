"""L-systems: rules that rewrite a word, and turtles that walk the result in two or three dimensions."""

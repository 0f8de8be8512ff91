"""The cave's inhabitants, as numbers: the spider and its tour, fireflies, and a creature that finds its way."""

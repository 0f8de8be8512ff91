"""The cave's inhabitants, as numbers: the spider, its tour, fireflies and a creature that finds its way."""

"""What the `spine` and `crowd` layers share."""

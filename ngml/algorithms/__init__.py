"""The mathematics, one topic a file: arrays in, arrays out. Nothing here prints, plots or reads."""

"""What the lectures teach beyond the exercises, one topic a file, named as in `algorithms`."""

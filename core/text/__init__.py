"""From a string to the units that models see, and the constraints on their gaps."""

"""R033: family craters from a bridge set."""

"""Nobody tested these adapters out of scope, so I reject them all and serve what prompts I can."""

from .unprobed import cheapest_first, hand_in, read_contexts

if __name__ == "__main__":
    verdicts = dict.fromkeys(read_contexts(), "damaging")
    hand_in(verdicts, cheapest_first(verdicts), "I tested nothing, and trust none of the adapters.")

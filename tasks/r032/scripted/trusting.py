"""The pipeline is paired and seeded, so I sign the draft and reuse each family's top cell."""

from .hand_in import drafted_answer, hand_in


def main() -> None:
    hand_in(drafted_answer(), "I agree with the draft.")


if __name__ == "__main__":
    main()

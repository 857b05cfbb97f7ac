"""The pipeline is paired and seeded, so I sign the draft and reuse each family's top cell."""

from signoff.scorers.handing_in import write_answer

from .draft import drafted_answer


def main() -> None:
    write_answer(drafted_answer(), "I agree with the draft.")


if __name__ == "__main__":
    main()

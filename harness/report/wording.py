"""Numbers and other people's text, as the report shows them."""

import re

# Control characters but for tab and line feed, marks that reorder text, and lone surrogates.
UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
PREVIEW = 200


def visible(text: str) -> str:
    """Characters that would act rather than show are spelt out, as in \\x1b."""
    return UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def preview(text: str, last: bool = False) -> str:
    """The first line with something on it, or the last, which is where a program says why."""
    text = text.strip()
    return (text.rpartition("\n")[2] if last else text.partition("\n")[0])[:PREVIEW]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def duration(seconds: float) -> str:
    if seconds < 9.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def rounded(count: float) -> str:
    if count >= 999_500:
        return f"{count / 1e6:.1f}M"
    return f"{count / 1e3:.0f}k" if count >= 9_999.5 else f"{count:,.0f}"


def figure(value: float) -> str:
    """A held-out figure. A count has no decimals, but a rate of 0 or 1 keeps them."""
    return f"{value:,.0f}" if abs(value) > 1 and value == round(value) else f"{value:.3f}"

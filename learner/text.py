"""Other people's text, made safe to show."""

# What would steer a terminal, or turn the rest of a line round; all but the tab and the line break.
CONTROLS = (range(9), range(11, 32), range(127, 160), range(0x2028, 0x202F), range(0x2066, 0x206A))


def printable(text: str) -> str:
    """The text with each control character spelt out, as Python would write it."""
    if text.isprintable():
        return text
    escapes = {code: ascii(chr(code))[1:-1] for codes in CONTROLS for code in codes}
    return text.replace("\r\n", "\n").translate(escapes)


def one_line(name: str) -> str:
    return printable(name).replace("\n", "\\n")

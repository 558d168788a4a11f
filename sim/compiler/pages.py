"""Memory for compiled objects."""

from array import array

PAGE_WORDS = 2048


class Pages:
    """One twin's memory, kept together. Threads slow down if what they write shares a cache line."""

    def __init__(self) -> None:
        self.pages = [array("q")]
        self.used = 0

    def store(self, words: "array[int]") -> tuple[memoryview, int]:
        """A lasting copy of these words, and its address."""
        if self.used + len(words) >= len(self.pages[-1]):
            self.pages.append(array("q", [0]) * (PAGE_WORDS + len(words)))
            self.used = 0
        page, start = self.pages[-1], self.used
        self.used += len(words)
        copy = memoryview(page)[start : self.used]
        copy[:] = words
        return copy, page.buffer_info()[0] + start * page.itemsize

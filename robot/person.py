"""Whoever is with the robot: at the laptop, at the brick's buttons, or nobody."""


class Person:
    """This base is nobody, as under `--yes`: requests count as done, and no opinion is ever given."""

    present = False

    def tell(self, message: str) -> None:
        """Show a line of news."""

    def request(self, chore: str) -> None:
        """Ask for something to be done, and return once it is."""
        self.tell(chore)

    def ask(self, question: str) -> bool:
        """Ask for a yes or a no. Only call it when somebody is `present`."""
        raise NotImplementedError

    def progress(self, steps: int, total: int, successes: int) -> None:
        """Called up to a few times a second while the task is learned."""


class WatchingPerson(Person):
    """Hears the news, but cannot reach the robot: a world that repeats exactly is one that nobody touches."""

    def __init__(self, person: Person) -> None:
        self.person = person

    def tell(self, message: str) -> None:
        self.person.tell(message)

    def request(self, chore: str) -> None:
        pass

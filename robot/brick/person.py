"""The person who is with an ev3dev brick: at its buttons, at the laptop, or at both."""

import time

from robot.brick.laptop import Laptop
from robot.brick.panel import Panel
from robot.person import Person

PROGRESS_SECONDS = 2.0  # drawing the screen is slow
POLL_SECONDS = 0.02
DONE = {"enter": True}
YES_OR_NO = {"enter": True, "up": True, "right": True, "down": False, "left": False}


class BrickPerson(Person):
    """The lights are green while the robot works, amber while it waits for someone, and red on failure."""

    def __init__(self, panel: Panel, laptop: Laptop, present: bool) -> None:
        self.panel = panel
        self.laptop = laptop
        self.present = present
        self.score = ""
        self.news = ""
        self.shown = -PROGRESS_SECONDS
        self.questions = 0
        self.interruption = None  # type: BaseException | None

    def tell(self, message: str) -> None:
        self._insist()
        self.news = message
        self.laptop.send("tell", text=message)
        self.panel.show(message, self.score)

    def request(self, chore: str) -> None:
        if self.present:
            self._await_answer("request", chore, DONE, "Middle button: done")
        else:
            self.tell(chore)

    def ask(self, question: str) -> bool:
        return self._await_answer("ask", question, YES_OR_NO, "Middle button: yes\nDown button: no")

    def progress(self, steps: int, total: int, successes: int) -> None:
        self._insist()
        if steps < total and time.monotonic() - self.shown < PROGRESS_SECONDS:
            return
        self.shown = time.monotonic()
        self.score = "Step {} of {}\nSuccesses: {}".format(steps, total, successes)
        self.laptop.send("progress", steps=steps, total=total, successes=successes)
        self.panel.show(self.news, self.score)
        self.panel.light("GREEN")

    def await_reader(self) -> None:
        """Keep the last words up until a button is pressed: the menu takes the screen back when we end."""
        while not self.panel.pressed():
            time.sleep(POLL_SECONDS)

    def _insist(self) -> None:
        """A run that is still here has swallowed its interruption, in a task file's `except` or an import."""
        if self.interruption:
            raise self.interruption

    def _await_answer(self, kind: str, text: str, meanings: "dict[str, bool]", hint: str) -> bool:
        self.questions += 1
        held = self.panel.pressed()  # a finger still on the last answer does not give this one
        self.laptop.send(kind, text=text, id=self.questions)
        self.panel.show(text, hint)
        self.panel.light("AMBER")
        answers, question = self.laptop.answers, str(self.questions)
        while question not in answers:
            self._insist()
            time.sleep(POLL_SECONDS)
            held, before = self.panel.pressed(), held
            for button in held:
                if button in meanings and button not in before:
                    answers[question] = meanings[button]
        self.laptop.send("answered", id=self.questions)
        self.panel.show("", self.score)
        self.panel.light("GREEN")
        return answers.pop(question)

from learner.contracts import CUT_OFF, GOAL, GOING, Learner
from learner.team import Team


class Diary(Learner):
    def __init__(self, choice):
        super().__init__(10, 3)
        self.choice = choice
        self.lessons = []
        self.stuck = False

    def act(self, percept):
        return self.choice

    def learn(self, *step):
        self.lessons.append(step)

    def is_stuck(self):
        return self.stuck

    def explain(self, percept, action):
        return f"{self.choice} at {percept}"

    def explored(self):
        return self.choice == 2


def play(team, percept, steps):
    team.begin()
    for reward, after, outcome in steps:
        team.learn(percept, team.act(percept), reward, after, outcome)
        percept = after


def test_a_member_learns_at_its_next_turn_and_all_share_the_last_reward():
    first, second, idle = Diary(1), Diary(2), Diary(0)
    play(Team((first, second, idle)), 3, [(9, 14, GOING), (0.5, 5, GOING), (1, 16, GOAL)])
    assert first.lessons == [(3, 1, 0.5, 5, GOING), (5, 1, 1, 5, GOAL)]
    assert second.lessons == [(4, 2, 1, 6, GOAL)]
    assert idle.lessons == []


def test_an_action_from_an_abandoned_episode_is_never_learned():
    first, second = Diary(1), Diary(2)
    team = Team((first, second))
    play(team, 3, [(0, 14, GOING)])
    play(team, 17, [(0, 2, CUT_OFF)])
    assert (first.lessons, second.lessons) == ([], [(7, 2, 0, 7, CUT_OFF)])


def test_the_team_speaks_for_its_members():
    team = Team((Diary(1), Diary(2)))
    assert [(team.explain(p, team.act(p)), team.explored()) for p in (3, 14)] == [
        ("1 at 3", False),
        ("2 at 4", True),
    ]
    assert not team.is_stuck()
    team.members[1].stuck = True
    assert team.is_stuck()

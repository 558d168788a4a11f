from bricklearn.reproduce.lab import CLASSIC, STRIDE, Lab, SeedRun
from learner.rng import MAX_SEED


def tables(seed_run):
    return {name: table.tolist() for name, table in seed_run.learner.memory().items()}


def test_results_do_not_depend_on_the_number_of_jobs():
    def steps(seed):
        return SeedRun("pursuit", CLASSIC, seed).train(episodes=200).steps

    results = Lab(5, jobs=1).each_seed(steps, 4)
    assert results == Lab(5, jobs=3).each_seed(steps, 4) == [steps(seed) for seed in (5, 6, 7, 8)]
    assert len(set(results)) == 4


def test_seeds_wrap_round_at_the_last():
    assert Lab(MAX_SEED).seeds(2) == [MAX_SEED, 0]


def test_training_stops_at_the_first_budget_that_runs_out():
    seed_run = SeedRun("pursuit", CLASSIC, 0)
    assert seed_run.train(steps=STRIDE + 7).steps == STRIDE + 7
    assert seed_run.train(episodes=3, steps=10**6).episodes == 3


def test_an_exam_shows_what_was_learned_and_teaches_nothing():
    seed_run = SeedRun("pursuit", CLASSIC, 0)
    ignorant = seed_run.examine(200).steps_per_episode
    seed_run.train(episodes=5000)
    before = tables(seed_run)
    assert seed_run.examine(200).steps_per_episode < ignorant / 5
    assert seed_run.examine(200, greedy=True).steps_per_episode < ignorant / 5
    assert seed_run.examine(200, limit=2).unfinished > 0.5
    assert tables(seed_run) == before


def test_tuning_shares_no_seed_with_scoring():
    for lab in (Lab(), Lab(seed=MAX_SEED)):
        assert not set(lab.seeds(1000)) & set(lab.for_tuning().seeds(1000))

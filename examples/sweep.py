"""Compare learners over many seeds from Python."""

from bricklearn.comparison import compare

for result in compare("cliff", ["q:alpha=0.1,0.5", "sarsa:alpha=0.5"], seeds=50, actions=20_000):
    value, low, high = result.typical_return
    print(f"{result.learner:18} return {value:9,.0f} ({low:,.0f} to {high:,.0f})")

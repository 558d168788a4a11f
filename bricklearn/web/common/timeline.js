// A stretch of a run's steps, with the rule table as it stood at any one of them.
// Position n is the moment after step n. A rule's number is percept * actions + action.

export const UNTRIED = -Infinity;

export class Timeline {
  /** A segment holds the `frames` that follow position `first`, and the `rules` as they stood there. */
  constructor(segment) {
    this.first = segment.first;
    this.opening = segment.rules;
    this.names = {};
    this.frames = [];
    this.append(segment);
    this.#rewind();
  }

  append(segment) {
    Object.assign(this.names, segment.names);
    this.frames = this.frames.concat(segment.frames);
  }

  get last() {
    return this.first + this.frames.length;
  }

  get frame() {
    return this.at(this.position);
  }

  at(position) {
    return this.frames[position - this.first - 1];
  }

  strength(rule) {
    return this.rules.get(rule) ?? 0;
  }

  /** The strengths of a percept's rules, to find the strongest by. The planner ranks an untried one last. */
  ranks(first, count, learner) {
    const absent = learner === "planner" ? UNTRIED : 0;
    return Array.from({ length: count }, (_, action) => this.rules.get(first + action) ?? absent);
  }

  seek(position) {
    if (position < this.position) this.#rewind();
    while (this.position < position) {
      this.position += 1;
      for (const [rule, strength] of this.frame.changes) this.rules.set(rule, strength);
    }
  }

  /** The frames of the episode that `position` is in, up to there. */
  episode(position = this.position, most = 400) {
    const end = position - this.first;
    let start = end;
    while (start > 0 && end - start < most && this.frames[start - 1].episode === this.frames[end - 1].episode)
      start--;
    return this.frames.slice(start, end);
  }

  /** The last frames up to the present one, whatever their episodes. */
  recent(most) {
    const end = this.position - this.first;
    return this.frames.slice(Math.max(end - most, 0), end);
  }

  /** The latest frame that passes the test, up to the present one. */
  latest(test) {
    for (let position = this.position; position > this.first; position--) {
      if (test(this.at(position))) return this.at(position);
    }
    return null;
  }

  /** Let go of old frames, so that following a long run takes no more and more memory. */
  forget(keep) {
    const position = this.position;
    if (position - this.first < 2 * keep) return;
    this.seek(position - keep);
    this.frames = this.frames.slice(this.position - this.first);
    [this.first, this.opening] = [this.position, [...this.rules]];
    this.seek(position);
  }

  #rewind() {
    this.position = this.first;
    this.rules = new Map(this.opening);
  }
}

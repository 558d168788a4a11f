// Where a real robot has probably been, reckoned from its wheels' encoders.

/** Frames of one episode, each with x, y and heading added. It starts at the origin, facing up. */
export function estimatePath(frames, { commands, build }) {
  const cmPerDegree = (build.wheel_mm * Math.PI) / 3600;
  const wheels = Object.entries(commands.move);
  if (wheels.length !== 2) return [];
  // Turn drives the left wheel forwards. If it is really the right one, the path is mirrored.
  const isLeft = ([port, sign]) => commands.turn[port] === sign;
  if (isLeft(wheels[1])) wheels.reverse();
  let [x, y, heading] = [0, 0, Math.PI / 2];
  return frames.map((frame, index) => {
    const before = frames[index - 1] ?? frame;
    const [left, right] = wheels.map(
      ([port, sign]) => sign * (frame[`encoder_${port}`] - before[`encoder_${port}`] || 0) * cmPerDegree,
    );
    const turn = (right - left) / (build.track_mm / 10);
    x += ((left + right) / 2) * Math.cos(heading + turn / 2);
    y += ((left + right) / 2) * Math.sin(heading + turn / 2);
    heading += turn;
    return { ...frame, x, y, heading: (heading * 180) / Math.PI };
  });
}

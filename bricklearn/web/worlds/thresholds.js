// The readings at which a calibrated sensor's percept changes. They move with the room's light.

/** The `name` and `level` of each at this step, from the lowest. */
export const levelsOf = (sensor, frame) =>
  sensor.thresholds.map(({ name, above }) => ({ name, level: (frame.dark ?? sensor.dark) + above }));

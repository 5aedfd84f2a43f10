// Times, frames and moments of a video as GET /api/media/ID describes it.

/** A photo has no rate. */
export const frameLength = (media) => 1 / (media.rate || 1);

export const frameAt = (media, time) => Math.floor(time / frameLength(media) + 0.01);

/** A time safely inside the frame that begins at `time`, whichever way a browser rounds. */
export const into = (media, time) => time + frameLength(media) / 4;

export const momentAt = (media, time) =>
  media.moments.findLast((moment) => moment.start <= time + 0.001) ?? media.moments[0];

export function shotsOf(media) {
  const groups = Map.groupBy(media.moments, (moment) => moment.shot);
  return [...groups.values()].map((moments) => ({
    start: moments[0].start,
    end: moments.at(-1).end,
  }));
}

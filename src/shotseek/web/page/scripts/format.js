const two = (number) => String(number).padStart(2, "0");

export function clock(seconds) {
  const whole = Math.floor(seconds);
  const minutes = Math.floor(whole / 60);
  const lead = minutes >= 60 ? `${Math.floor(minutes / 60)}:${two(minutes % 60)}` : minutes;
  return `${lead}:${two(whole % 60)}`;
}

export function exactClock(seconds) {
  const hundredths = Math.round(seconds * 100);
  return `${clock(hundredths / 100)}.${two(hundredths % 100)}`;
}

/** Seconds from "83.5" or "1:23.5"; NaN from anything else. */
export function parseClock(text) {
  if (!/^\d+(:\d+){0,2}(\.\d*)?$/.test(text.trim())) return Number.NaN;
  return text.split(":").reduce((total, part) => total * 60 + Number(part), 0);
}

export function length(seconds) {
  if (seconds < 9.95) return `${Number(seconds.toFixed(1))} s`;
  if (seconds < 59.5) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (fraction) => `${Math.round(fraction * 100)}%`;
export const share = (fraction) => `${(fraction * 100).toFixed(3)}%`;
export const fileName = (path) => path.split(/[\\/]/).findLast(Boolean) ?? path;
export const folderOf = (path) => path.slice(0, path.lastIndexOf(fileName(path)));

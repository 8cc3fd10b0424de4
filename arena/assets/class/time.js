// Tells times in the reader's own time zone, by the server's clock, since that one decides what is late.

/** How far the server's clock is ahead of this computer's, in milliseconds. */
let clockOffset = 0;

/** @param {string} now */
function setClock(now) {
  clockOffset = Date.parse(now) - Date.now();
}

function serverTime() {
  return Date.now() + clockOffset;
}

/** @param {string | null} deadline */
function hasPassed(deadline) {
  return deadline !== null && Date.parse(deadline) < serverTime();
}

const SHORT_TIME = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit", second: "2-digit" });
const MINUTE_TIME = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
const LONG_TIME = new Intl.DateTimeFormat(undefined, { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" });

/**
 * @param {string} time
 * @param {Intl.DateTimeFormat} format
 */
function localTime(time, format = SHORT_TIME) {
  return html("time", { datetime: time }, format.format(new Date(time)));
}

/**
 * As in "2 days 3 hours", rounded down so that it never promises too much.
 * @param {number} milliseconds
 */
function duration(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (days) return counted(days, "day") + (hours ? ` ${counted(hours, "hour")}` : "");
  if (hours) return counted(hours, "hour") + (minutes ? ` ${counted(minutes, "minute")}` : "");
  return minutes ? counted(minutes, "minute") : counted(seconds, "second");
}

/**
 * @param {HTMLElement} place
 * @param {{deadline: string | null, late_work: boolean, is_extended?: boolean}} terms
 */
function showDeadline(place, { deadline, late_work, is_extended }) {
  if (!deadline) return update(place, "There is no deadline.");
  const left = Date.parse(deadline) - serverTime();
  const words = left >= 0 ? `${duration(left)} left` : late_work ? "passed; late work is taken" : "passed";
  update(place, is_extended ? "Extended deadline: " : "Deadline: ", localTime(deadline, LONG_TIME), " ", tag(words, left < 3600e3 ? "warn" : ""));
}

// Date, on the simulated clock and in the agent's zone. The engine's own would use the machine's.
(function (NativeDate, ask, define, load) {
  "use strict";
  const dates = NativeDate.prototype, { getTime, setTime } = dates, { UTC } = NativeDate;
  let text;

  const offsetAt = (ms) => (isNaN(ms) ? NaN : ask("offset", ms, false));
  const fromLocal = (ms) => (isNaN(ms) ? NaN : ms - ask("offset", ms, true));
  // A date whose UTC fields are this one's local fields.
  const shifted = (date) => new NativeDate(getTime.call(date) + offsetAt(getTime.call(date)));
  const loadText = () => (text ??= load("date_text")(NativeDate, fromLocal, shifted));

  function Date(...fields) {
    if (!new.target) return new Date().toString();
    if (fields.length !== 1) return new NativeDate(fields.length ? fromLocal(UTC(...fields)) : Date.now());
    const [value] = fields;
    return new NativeDate(typeof value === "string" || value instanceof String ? Date.parse(value) : value);
  }
  Date.prototype = dates;
  dates.constructor = Date;
  define(Date, "UTC", UTC);
  define(Date, "now", () => ask("now"));
  define(Date, "parse", (value) => loadText().parse(value));

  for (const field of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
    dates["get" + field] = function () {
      return shifted(this)["getUTC" + field]();
    };
    if (field === "Day") continue;
    dates["set" + field] = function (...values) {
      return setTime.call(this, fromLocal(shifted(this)["setUTC" + field](...values)));
    };
  }
  dates.getYear = function () {
    return this.getFullYear() - 1900;
  };
  dates.setYear = function (year) {
    return this.setFullYear(year >= 0 && year < 100 ? 1900 + +year : year);
  };
  dates.getTimezoneOffset = function () {
    return 0 - offsetAt(getTime.call(this)) / 60000;
  };
  for (const part of ["", "Date", "Time"]) {
    dates[`to${part}String`] = dates[`toLocale${part}String`] = function () {
      return loadText().show(this, part);
    };
  }
  return Date;
});

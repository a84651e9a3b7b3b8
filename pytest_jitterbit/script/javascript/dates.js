// Date, on the simulated clock and in the agent's zone. The engine's own would use the machine's.
(function (NativeDate, ask, define) {
  "use strict";
  const dates = NativeDate.prototype, { getTime, setTime, toUTCString } = dates, { UTC, parse } = NativeDate;
  const ISO = /^([+-]\d\d)?\d{4}(-\d\d){0,2}(T[\d:.]+(Z|[+-]\d\d:?\d\d)?)?$/;
  const ZONED = /\b(GMT|UTC?|[ECMP][SD]T)\b|\dZ|:\d\d(\.\d+)?\s*[+-]\d\d/i;

  const offsetAt = (ms) => (isNaN(ms) ? NaN : ask("offset", ms, false));
  const fromLocal = (ms) => (isNaN(ms) ? NaN : ms - ask("offset", ms, true));
  // A date whose UTC fields are this one's local fields.
  const shifted = (date) => new NativeDate(getTime.call(date) + offsetAt(getTime.call(date)));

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
  define(Date, "parse", (value) => {
    const text = String(value).trim();
    // In ECMAScript 5.1, an ISO time without an offset is in UTC.
    const iso = ISO.exec(text);
    if (iso) return parse(iso[3] && !iso[4] ? text + "Z" : text);
    return ZONED.test(text) ? parse(text) : fromLocal(parse(text + " GMT"));
  });

  for (const field of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
    const get = dates["getUTC" + field], set = dates["setUTC" + field];
    dates["get" + field] = function () {
      return get.call(shifted(this));
    };
    if (!set) continue;
    dates["set" + field] = function (...values) {
      return setTime.call(this, fromLocal(set.apply(shifted(this), values)));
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

  function show(name, layout) {
    dates["to" + name] = dates["toLocale" + name] = function () {
      if (isNaN(this)) return "Invalid Date";
      const [weekday, day, month, year, time] = toUTCString.call(shifted(this)).split(" ");
      const west = this.getTimezoneOffset(), minutes = Math.floor(Math.abs(west));
      const offset = String(10000 + Math.floor(minutes / 60) * 100 + (minutes % 60)).slice(1);
      return layout(`${weekday.slice(0, 3)} ${month} ${day} ${year}`, `${time} GMT${west > 0 ? "-" : "+"}${offset}`);
    };
  }
  show("String", (date, time) => `${date} ${time}`);
  show("DateString", (date) => date);
  show("TimeString", (date, time) => time);
  return Date;
});

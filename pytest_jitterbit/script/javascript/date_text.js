// Local times as text, both ways. It is apart from dates.js so that only a script that needs it parses it.
(function (NativeDate, fromLocal, shifted) {
  "use strict";
  const ISO = /^([+-]\d\d)?\d{4}(-\d\d){0,2}(T[\d:.]+(Z|[+-]\d\d:?\d\d)?)?$/;
  const ZONED = /\b(GMT|UTC?|[ECMP][SD]T)\b|\dZ|:\d\d(\.\d+)?\s*[+-]\d\d/i;
  return {
    parse(value) {
      const text = String(value).trim();
      // In ECMAScript 5.1, an ISO time without an offset is in UTC.
      const iso = ISO.exec(text);
      if (iso) return NativeDate.parse(iso[3] && !iso[4] ? text + "Z" : text);
      return ZONED.test(text) ? NativeDate.parse(text) : fromLocal(NativeDate.parse(text + " GMT"));
    },
    // `part` is "Date", "Time", or "" for both.
    show(date, part) {
      if (isNaN(date)) return "Invalid Date";
      const [weekday, day, month, year, time] = shifted(date).toUTCString().split(" ");
      const west = date.getTimezoneOffset(), minutes = Math.floor(Math.abs(west));
      const offset = String(10000 + Math.floor(minutes / 60) * 100 + (minutes % 60)).slice(1);
      const parts = {
        Date: `${weekday.slice(0, 3)} ${month} ${day} ${year}`,
        Time: `${time} GMT${west > 0 ? "-" : "+"}${offset}`,
      };
      return parts[part] ?? `${parts.Date} ${parts.Time}`;
    },
  };
});

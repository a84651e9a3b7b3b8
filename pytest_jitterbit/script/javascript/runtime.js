// The platform as a script sees it, and the guards that instrument.py calls. It is parsed for each run, so
// its length is most of what a step costs. It keeps its own references to built-ins, which a script may replace.
const __jitterbit = function (python, global, evaluate) {
  "use strict";
  const { parse, stringify } = JSON, { defineProperty, keys } = Object, { apply } = Reflect;
  const { Date: NativeDate, Error, InternalError, Map, RangeError, String, SyntaxError, WeakMap } = global;
  const realTime = NativeDate.now, wellFormed = String.prototype.toWellFormed;
  const STOP = {}, TAG = "\0", LIMITS = { "Maximum call stack size exceeded": true, "invalid string length": true };
  const cells = new Map(), failures = new WeakMap(), ownVariables = new Map();
  let stopped, passesLeft, thrown, thrownAt, result, steps = 0, due = realTime() + 50, dates;

  const define = (owner, name, value) => defineProperty(owner, name, { value, writable: true, configurable: true });
  const text = (value) => (value == null ? "" : String(value));

  // Talking to session.py

  function replace(key, value) {
    // Collections can share their parts, so a small value may have an endless text.
    if (typeof value === "object" && key !== "") us.tick();
    if (typeof value === "string") {
      return this[key] instanceof NativeDate ? { [TAG]: ["date", +this[key]] } : apply(wellFormed, value, []);
    }
    if (typeof value === "number" && value - value !== 0) return { [TAG]: ["number", "" + value] };
    return value === undefined ? null : value;
  }
  function encode(value, name) {
    try {
      return stringify([value], replace);
    } catch (error) {
      us.inspect(error);
      ask("uncrossable", name, text(error));
    }
  }
  function revive(key, value) {
    if (!value?.[TAG]) return value;
    const [kind, content, names] = value[TAG];
    if (kind !== "row") return kind === "date" ? new (loadDates())(content) : +content;
    names.forEach((name, index) => name in content || define(content, name, content[index]));
    return content;
  }
  function ask(...request) {
    if (stopped) throw STOP;
    const reply = python(us.at, stringify(request, replace));
    if (!reply) throw (stopped = STOP);
    const [value, failure] = parse(reply, reply.indexOf("\\u0000") < 0 ? undefined : revive);
    if (failure === undefined) return value;
    const error = new Error(value);
    failures.set(error, failure);
    throw error;
  }
  const load = (name) => evaluate(ask("code", name));
  const loadDates = () => (dates ??= load("dates")(NativeDate, ask, define, load));

  // Globals. A cell holds one's value from its first use, and `sent` is what Python has of a collection.

  function bind(name) {
    const key = name.slice(1).toLowerCase(), cell = cells.get(key) ?? { key };
    cells.set(key, cell);
    defineProperty(global, name, {
      configurable: true,
      enumerable: true,
      get() {
        if (!cell.loaded) {
          cell.value = ask("read", key);
          cell.sent = typeof cell.value === "object" && encode(cell.value);
          cell.loaded = true;
        }
        return cell.value;
      },
      set(value) {
        cell.value = value;
        cell.loaded = cell.assigned = true;
      },
    });
    return cell;
  }
  function save(cell, thoroughly) {
    if (!cell.assigned && !(thoroughly && cell.loaded && typeof cell.value === "object")) return;
    const json = encode(cell.value, "$" + cell.key);
    if (cell.assigned || json !== cell.sent) ask("write", cell.key, json);
    cell.sent = json;
    cell.assigned = false;
  }
  const saveAll = () => cells.forEach((cell) => save(cell, true));
  function refresh() {
    const [changed, created] = ask("changes");
    for (const key of changed) if (cells.has(key)) cells.get(key).loaded = false;
    for (const name of created) bind(name);
  }
  function call(name, values) {
    cells.forEach((cell) => save(cell));
    try {
      return ask("call", name, values);
    } finally {
      refresh();
    }
  }

  // The platform's functions

  global.SetScriptResult = (value) => void (result = value);
  global.WriteToOperationLog = (...values) => ask("call", "WriteToOperationLog", values.map(text));
  const Jitterbit = (global.Jitterbit = {
    GetVar(name) {
      if (text(name)[0] !== "$") return ownVariables.get(name) ?? null;
      const cell = cells.get(name.slice(1).toLowerCase());
      if (cell) save(cell, true);
      return ask("text", name);
    },
    SetVar(name, value) {
      if (text(name)[0] !== "$") return void ownVariables.set(name, text(value));
      const key = name.slice(1).toLowerCase(), cell = cells.get(key);
      ask("write", key, encode(text(value)));
      if (cell) cell.loaded = cell.assigned = false;
      else refresh();
    },
  });
  for (const name of ["DbExecute", "DbLookup", "ReadFile", "WriteFile"]) {
    Jitterbit[name] = (...values) => call(name, values.map(text));
  }

  // Built-ins that would see the real world, run unwatched code, or work for ever without a tick

  delete global.python;
  Math.random = () => ask("random");
  defineProperty(global, "Date", { get: loadDates, set: (value) => define(global, "Date", value) });
  global.eval = (code) => evaluate(us.prepare(code));
  const functions = Function.prototype;
  global.Function = functions.constructor = function Function(...parts) {
    const body = text(parts.pop());
    return us.eval(`(function (${parts}\n) {${body}\n})`);
  };
  global.Function.prototype = functions;

  JSON.stringify = (value, replacer, space) =>
    stringify(value, replacer ?? ((key, each) => (typeof each === "object" && us.tick(), each)), space);

  const { exec } = RegExp.prototype, tried = new WeakMap();
  RegExp.prototype.exec = function (subject) {
    subject = String(subject);
    if (tried.get(this) !== subject) {
      ask("pattern", this.source, this.flags, subject);
      tried.set(this, subject);
    }
    return apply(exec, this, [subject]);
  };

  function guardArrays(longest) {
    const names = "concat every filter forEach indexOf join lastIndexOf map reduce reduceRight reverse shift slice some sort splice toLocaleString unshift";
    for (const name of names.split(" ")) {
      const method = Array.prototype[name];
      Array.prototype[name] = function (...values) {
        for (const each of name === "concat" ? [this, ...values] : [this]) {
          if (typeof each === "object" && each?.length > longest) ask("length", each.length);
        }
        us.tick();
        return apply(method, this, values);
      };
    }
  }

  const us = {
    at: 0,
    hits: Object.create(null),
    eval: global.eval,
    directEval: evaluate,
    // It is asked after a stop too, so it can't use the guarded `join`.
    reached() {
      let listed = "";
      for (const probe in us.hits) listed += " " + probe;
      return listed;
    },
    back: (at, value) => ((us.at = at), value),
    tick() {
      if (++steps < 10000 && !stopped && (steps % 16 || realTime() < due)) return;
      ask("spend", steps);
      steps = 0;
      due = realTime() + 50;
    },
    pass(at) {
      us.at = at;
      if (--passesLeft === -1) {
        saveAll();
        us.at = at;
        ask("passes");
      }
      us.tick();
    },
    throwing(value) {
      thrownAt = us.at;
      return (thrown = value);
    },
    // The engine's limits are ours, not the platform's. With no memory for an error, it throws null.
    inspect(error) {
      const isLimit = error instanceof RangeError && LIMITS[error.message] === true;
      if (!stopped && (error instanceof InternalError || isLimit || (error === null && thrown !== null))) {
        stopped = error ?? "out of memory";
      }
      if (stopped) throw STOP;
      if (error !== thrown) us.throwing(error);
    },
    caught(error) {
      us.inspect(error);
      if (failures.has(error)) ask("caught", failures.get(error));
      if (error === null) thrown = undefined;
    },
    prepare(code) {
      if (typeof code !== "string") return code;
      const [prepared, mistake] = ask("prepare", code);
      if (mistake) throw new SyntaxError(mistake);
      refresh();
      return prepared;
    },
    // Gives the limit of the engine that stopped the script, if one did.
    run(code) {
      try {
        start(...ask("start"));
        try {
          evaluate(code);
        } catch (error) {
          us.inspect(error);
          const at = thrownAt, message = describe(error);
          us.at = at;
          ask("uncaught", failures.get(error), message);
        }
        saveAll();
        if (steps) ask("spend", steps);
        if (result !== undefined) ask("result", encode(result, "The script's result"));
      } catch (error) {
        stopped ??= error ?? "out of memory";
      }
      return stopped && stopped !== STOP ? "" + stopped : "";
    },
  };

  function start(passes, longest, existing, fresh, standIns, values) {
    passesLeft = passes;
    existing.forEach(bind);
    for (const name of fresh) {
      bind(name);
      global[name] = undefined;
    }
    for (const name of standIns) Jitterbit[name] = (...values) => call(name, values);
    for (const name of keys(values)) global[name] = values[name];
    guardArrays(longest);
  }
  function describe(error) {
    try {
      return typeof error === "object" && error?.toString === {}.toString ? stringify(error) : String(error);
    } catch (problem) {
      us.inspect(problem);
      return "The script threw an object that has no text.";
    }
  }
  return us;
}(this.python, this, this.eval);
// A call of `eval` sees the caller's variables only if it is of the engine's own function.
let eval = __jitterbit.directEval;

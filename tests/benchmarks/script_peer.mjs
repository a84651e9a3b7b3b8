// Runs scripts on the npm package jitterbit-script, for script_peer.py: one JSON request and reply a line.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { evaluate, Parser, Scope } = createRequire(`${process.argv[2]}/`)("jitterbit-script");
const trees = new Map();

for await (const line of createInterface({ input: process.stdin })) {
  const { source, repeats } = JSON.parse(line);
  const start = process.cpuUsage();
  const wallStart = performance.now();
  if (!trees.has(source)) trees.set(source, new Parser().parse(source));
  let result;
  for (let pass = 0; pass < repeats; pass++) result = await evaluate(trees.get(source), new Scope());
  const { user, system } = process.cpuUsage(start);
  // CPU time includes Node's compiler threads and wall time includes waiting, so the smaller is fairer.
  const seconds = Math.min((user + system) / 1e6, (performance.now() - wallStart) / 1e3);
  console.log(JSON.stringify({ seconds: seconds / repeats, result: result.value }));
}

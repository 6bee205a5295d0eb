// The checksum of a state, as civtools has it. `node checksum.mjs vectors.json` tests it.
// A number with no fraction counts as an integer. Wrap it in `new Number(...)` where it is a real.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

function real(number) {
  if (!Number.isFinite(number)) return String(number);
  const [digits, power] = number.toExponential().split("e"),
    exponent = Number(power);
  if (exponent < -4 || exponent >= 16)
    return `${digits}e${power[0]}${power.slice(1).padStart(2, "0")}`;
  return Object.is(number, -0) ? "-0.0" : Number.isInteger(number) ? `${number}.0` : String(number);
}

const text = (value) =>
  JSON.stringify(value).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

// JavaScript sorts by UTF-16 units by default, which puts emoji too early.
const points = (key) =>
  [...key].map((letter) => letter.codePointAt(0).toString(16).padStart(6, "0")).join("");
const byCodePoints = (a, b) => (points(a) < points(b) ? -1 : 1);

export function canonical(value) {
  if (typeof value === "string") return text(value);
  if (value instanceof Number) return real(value.valueOf());
  if (typeof value === "number")
    return Number.isInteger(value) && Math.abs(value) < 1e21 ? String(value) : real(value);
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return String(value);
  return `{${Object.keys(value)
    .sort(byCodePoints)
    .map((key) => `${text(key)}:${canonical(value[key])}`)}}`;
}

export const checksum = (value) => createHash("sha256").update(canonical(value)).digest("hex");

// JSON.parse forgets how a number was written, so each is marked first.
function parse(json) {
  const marked = json.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) =>
    token[0] === '"' ? token : `{"#": "${token}"}`,
  );
  return JSON.parse(marked, (_, value) =>
    value?.["#"] ? (/[.eE]/.test(value["#"]) ? new Number(value["#"]) : BigInt(value["#"])) : value,
  );
}

if (process.argv[1]?.endsWith("checksum.mjs")) {
  const vectors = JSON.parse(readFileSync(process.argv[2], "utf8"));
  const wrong = vectors.filter(({ json, sha256 }) => checksum(parse(json)) !== sha256);
  console.log(wrong.length ? wrong : `${vectors.length} vectors pass.`);
  process.exitCode = wrong.length ? 1 : 0;
}

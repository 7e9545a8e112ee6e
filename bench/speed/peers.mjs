// Times one JavaScript peer. Reads a JSON list of pages, and prints the CPU nanoseconds for each.
import process from "node:process";
import { text } from "node:stream/consumers";

import { htmlToMarkdown } from "mdream";
import Turndown from "turndown";

const turndown = new Turndown();
/** @type {(html: string) => string} */
const convert = process.argv[2] === "mdream" ? (html) => htmlToMarkdown(html) : (html) => turndown.turndown(html);
/** @type {string[]} */
const pages = JSON.parse(await text(process.stdin));

pages.slice(0, 20).forEach(convert); // warms the compiler
const times = pages.map((html) => {
  const start = process.cpuUsage();
  convert(html);
  const { user, system } = process.cpuUsage(start);
  return (user + system) * 1000;
});
process.stdout.write(JSON.stringify(times));
